// What a create says of an object that is there already. Pulumi gives a create no state, so it cannot know whose that is.

export const ADOPT_ID_CAN_GO =
  "Once it is adopted, adoptId can go, so that no other stack of this program adopts it too.";

interface Finding {
  /** It is as the program declares it, or may turn out to be. */
  matches: boolean;
  /** How to take over this object alone, such as `set adopt: true`. */
  adoption: string;
}

export const whoseObject = ({ matches, adoption }: Finding): string =>
  [
    "Another stack may own it.",
    matches
      ? `If it is this stack's, as after lost state, a failed run or --replace, run once with MIJNHOST_ADOPT_MATCHING=true. To take over only this, ${adoption}.`
      : `If this stack should take it over, ${adoption}.`,
    "If you renamed the resource, give it an alias.",
  ].join(" ");

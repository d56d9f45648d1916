import { SETTING_NAMES, SETTINGS } from "../provider/shared/settings";
import { Property } from "./model";

export const SETTING_PROPERTIES: Property[] = SETTING_NAMES.map((name) => {
  const { type, description, env, secret } = SETTINGS[name];
  return {
    name,
    type: { kind: type },
    description: `${description} Its environment variable is \`${env}\`.`,
    optional: true,
    secret,
  };
});

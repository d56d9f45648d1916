import * as pulumi from "@pulumi/pulumi";
import { GivenSettings, readReadOnly, SETTING_NAMES, SettingName, SETTINGS } from "../provider/shared/settings";
import { refusal } from "./errors";
import { ProviderArgs } from "./generated/types";

export function stackSettings(): GivenSettings {
  const config = new pulumi.Config("mijnhost");
  return Object.fromEntries(SETTING_NAMES.map((name) => [name, config.get(name)]));
}

type Setting = GivenSettings[SettingName];

function present(key: Setting): string {
  if (typeof key === "string" && key.trim() !== "") return key;
  throw refusal(
    "The apiKey of this Provider is empty, so it would act on the stack's default account. Give the key, or omit apiKey.",
  );
}

/** A `Provider`'s settings, as text. It inherits the stack's, and cannot lift the stack's `readOnly`. */
export function providerSettings(args: ProviderArgs): Partial<Record<SettingName, pulumi.Output<string>>> {
  const stack = stackSettings();
  const given: Partial<Record<SettingName, pulumi.Input<Setting>>> = { ...args };
  const stray = Object.keys(given).find((name) => !(name in SETTINGS));
  if (stray) throw refusal(`A Provider has no argument "${stray}". Use one of: ${SETTING_NAMES.join(", ")}.`);
  if ("apiKey" in given)
    given.apiKey =
      typeof given.apiKey === "object" && given.apiKey
        ? pulumi.output(given.apiKey).apply(present)
        : present(given.apiKey);
  if (readReadOnly(stack.readOnly)) given.readOnly = true;
  const settings = SETTING_NAMES.filter((name) => (given[name] ?? stack[name]) !== undefined).map((name) => {
    const text = pulumi.output(given[name]).apply((value) => String(value ?? stack[name] ?? ""));
    return [name, SETTINGS[name].secret ? pulumi.secret(text) : text] as const;
  });
  return Object.fromEntries(settings);
}

export const settingsUnknown = (dataSource: string): Error =>
  refusal(`The provider's settings are not known yet. Use ${dataSource}Output, which waits for them.`);

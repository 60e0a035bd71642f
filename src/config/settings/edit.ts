import { parse } from "yaml";
import { isObject } from "../../core/decode.js";
import { Fault } from "../../core/fault.js";
import type { Env } from "../../core/host.js";
import { editFile } from "../edit-file.js";
import { userPaths } from "../paths.js";
import { isKnownKey, type SchemaIssue, unknownKey, validate } from "../validate.js";
import { isShared, removeValue, setValue, toYaml } from "../yaml-edit.js";
import { YamlFile } from "../yaml-file.js";
import { hideHeaders, settingEntries, settingPath } from "./keys.js";
import { settingsSchema } from "./schema.js";

/**
 * Sets one key in the user's file. Only that key is validated, so that a file with several wrong
 * values can be fixed one value at a time.
 */
export async function setSetting(
  env: Env,
  key: string,
  typed: string,
): Promise<{ value: unknown; changed: boolean }> {
  const candidates = interpretations(typed);
  const path = settingPath(key, isObject(candidates[0]));
  assertKnownKey(path);
  const issueOf = (value: unknown): SchemaIssue | undefined => {
    const file = path.reduceRight((inner, step) => ({ [step]: inner }), value);
    return validate(settingsSchema, file).issue;
  };
  const firstValid = candidates.findIndex((candidate) => !issueOf(candidate));
  const value = candidates[Math.max(0, firstValid)];
  const issue = issueOf(value);
  if (issue) throw usageFault(issue);
  const changed = await editSettings(env, (yaml) => setValue(yaml.document, path, value));
  return { value: hideHeaders(value, path), changed };
}

/** Removes a key from the user's file, even a misspelled one. Returns whether it was there. */
export async function unsetSetting(env: Env, key: string): Promise<boolean> {
  return editSettings(env, (yaml) => {
    const written = settingEntries(yaml.value).find(({ path }) => path.join(".") === key);
    if (!written) return assertKnownKey(settingPath(key));
    if (isShared(yaml.document, written.path))
      throw yaml.fault(
        written.path,
        `${key} is shared through a YAML anchor`,
        "Remove it by hand.",
      );
    removeValue(yaml.document, written.path);
  });
}

export function assertKnownKey(path: string[]): void {
  if (!isKnownKey(settingsSchema, path)) throw usageFault(unknownKey(settingsSchema, path));
}

function usageFault(issue: SchemaIssue): Fault {
  const fix = issue.fix ?? "Run `advisor settings` to see every key with its value.";
  return new Fault("bad_usage", `${issue.message}.`, fix);
}

/** What a command-line word may mean: a YAML value, plain text, or a list of one text. */
function interpretations(typed: string): unknown[] {
  const asText = [typed, [typed]];
  if (/^-?[\w.~][\w.+-]*$/.test(typed)) return [parse(typed), ...asText];
  if (!/^\s*[[{]/.test(typed)) return asText;
  try {
    return [parse(typed, { logLevel: "error" })];
  } catch {
    const fix = 'Put quotes around each text: ["*.snap"].';
    throw new Fault("bad_usage", "The value is not a valid list or section.", fix);
  }
}

function editSettings(env: Env, change: (yaml: YamlFile) => void): Promise<boolean> {
  const { settingsFile } = userPaths(env);
  return editFile(settingsFile, "private", (text) => {
    if (text.includes("\uFFFD")) {
      const message = `${settingsFile} is not UTF-8, so an edit would damage its text.`;
      throw new Fault("bad_config", message, "Save it as UTF-8.");
    }
    const yaml = new YamlFile(settingsFile, text);
    const before = yaml.document.toString();
    change(yaml);
    return yaml.document.toString() === before ? text : toYaml(yaml.document);
  });
}

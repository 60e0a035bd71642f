import * as z from "zod/mini";
import { isObject } from "../../core/decode.js";
import { optionalField } from "../../core/schemas.js";
import {
  SETTINGS,
  type SettingGroup,
  type SettingTypeName,
  type SettingValues,
} from "../../core/settings.js";
import { YamlFile } from "../yaml-file.js";

const matching = (pattern: RegExp, error: string) => z.string().check(z.regex(pattern, error));
const modelRef = matching(/^[^/\s]+\/\S/, "must be PROVIDER/MODEL");
const providerName = matching(/^[^/\s]+$/, "must be a name with no slash or space");

const headerName = matching(/^[\w!#$%&'*+.^`|~-]+$/, "is not a valid header name");
/** The transport sets these. Another value would break the request. */
const TRANSPORT_HEADERS = /^(content-length|transfer-encoding|connection)$/i;
const ownHeaderName = headerName.check(
  z.refine((name) => !TRANSPORT_HEADERS.test(name), "is a header that advisor sets itself"),
);
const headerValue = z
  .string("must be text: put it in quotes")
  .check(z.regex(/^[\t -~]*$/, "must be one line of ASCII text"));
const commandText = z.string().check(z.regex(/\S/, "must not be empty"));
/** With a character that could not be decoded, it would match nothing and keep nothing private. */
const ignorePattern = z.string().check(
  z.minLength(1),
  z.refine((pattern) => !pattern.includes("\uFFFD"), "is not UTF-8: save the file as UTF-8"),
);

const TYPES: Record<SettingTypeName, z.ZodMiniType> = {
  model: z.nullable(modelRef),
  count: z.int().check(z.gte(0)),
  positiveCount: z.int().check(z.gte(1)),
  dollars: z.number().check(z.gte(0)),
  seconds: z.number().check(z.gt(0), z.lte(86_400)),
  boolean: z.boolean(),
  url: z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" }),
  variable: matching(
    /^[A-Za-z_]\w*$/,
    "must be the name of an environment variable, not the key itself",
  ),
  command: z.union(
    [commandText, z.array(z.string()).check(z.minLength(1, "must not be empty"))],
    "must be a command line, or a list of a program and its arguments",
  ),
  headerName: ownHeaderName,
  headers: z.record(ownHeaderName, headerValue),
};

/** Every key may be left out, and the section may be empty. */
function section<Group extends SettingGroup>(group: Group) {
  const fields = Object.entries(group).map(([key, { type, description }]) => [
    key,
    optionalField(typeof type === "string" ? TYPES[type] : z.enum(type), description),
  ]);
  const schema = z.strictObject(Object.fromEntries(fields));
  return z.nullable(schema as z.ZodMiniType<Partial<SettingValues<Group>>>);
}

export const settingsSchema = z.strictObject({
  models: optionalField(
    section(SETTINGS.models),
    "Each is PROVIDER/MODEL[:EFFORT], or null to let advisor choose.",
  ),
  board: optionalField(section(SETTINGS.board), "The specialists and the Head."),
  limits: optionalField(section(SETTINGS.limits), "Enforced before anything is sent."),
  providers: optionalField(
    z.nullable(z.record(providerName, section(SETTINGS.provider))),
    "Servers by name: your own, or changes to the built-in ones.",
  ),
  prices: optionalField(
    z.nullable(z.record(modelRef, section(SETTINGS.price))),
    "Prices by PROVIDER/MODEL.",
  ),
  ignore: optionalField(z.nullable(z.array(ignorePattern)), "Files that are summarized, not sent."),
});

export type SettingsFile = z.infer<typeof settingsSchema>;
export type ProjectSettings = { file: SettingsFile; dropped: string[] };

const USER_ONLY = ["models", "providers", "prices"];

export function parseUserSettings(name: string, text: string): SettingsFile {
  return new YamlFile(name, text).parse(settingsSchema);
}

/** User-only sections are dropped before validation, so an error in them cannot stop a review. */
export function parseProjectSettings(name: string, text: string): ProjectSettings {
  const yaml = new YamlFile(name, text);
  const { value } = yaml;
  if (!isObject(value)) return { file: yaml.parse(settingsSchema), dropped: [] };
  const allowed = Object.entries(value).filter(([key]) => !USER_ONLY.includes(key));
  const isSet = (key: string) => Object.values(value[key] ?? {}).some((entry) => entry !== null);
  const file = yaml.parse(settingsSchema, Object.fromEntries(allowed));
  return { file, dropped: USER_ONLY.filter(isSet) };
}

import { baseName, isProgram } from "../core/file-kinds.js";
import { oneOf } from "../core/search.js";
import { isPasswordName } from "./names.js";

/**
 * An unquoted word is a variable in `code` and a value in `settings`. A `credentials` file holds
 * settings that are all near a secret's name, and the whole content of a `secret` file is the
 * secret. In a `translation`, words are never a secret.
 */
export type Syntax =
  "code" | "settings" | "credentials" | "secret" | "translation" | "lockfile" | "unknown";

const isSettings = oneOf("env yaml yml ini cfg cnf conf properties");
const isSecret = oneOf("key token secret pass password passwd passphrase");
const CREDENTIALS =
  /secrets|cred(?:s|ential)|logins|accounts|vault|pgpass|netrc|passwd|shadow|userlist|2fa|(?:recovery|backup).?codes/;
/** A list of keys, tokens or users with their passwords. */
const KEY_LIST =
  /(?:keys|tokens)(?<!(?:authorized|public|pub|host|gpg|pgp|hot|design|special|added|^)[._-]?(?:keys|tokens))(?:\.(?:txt|csv|log))?$|^(?:tokens|auth|login)\.(?:txt|csv)$|^users(?:\.txt)?$|(?:users|realm)\.properties$/;
const TRANSLATION =
  /(?:^|\/)(?:locales?|i18n|l10n|langs?|languages|translations?)\/|\.(?:pot?|arb|xli?ff?|ftl|strings)$|(?:^|\/)(?:messages[_.])?(?:[a-z]{2}[_-][A-Z]{2}|en|de|fr|es|pt|ru|ja|zh)\.(?:json|ya?ml|properties)$/;

export const holdsCredentials = (syntax: Syntax): boolean =>
  syntax === "credentials" || syntax === "secret";

export function syntaxOf(path = ""): Syntax {
  const name = baseName(path).toLowerCase();
  const words = name.split(/[._-]/);
  const last = words.at(-1) ?? "";
  if (TRANSLATION.test(path)) return "translation";
  if (last === "lock") return "lockfile";
  if (/(?:^|\/)etc\/passwd$/.test(path)) return "unknown";
  if (isProgram(path) || last === "tf") return "code";
  if (isSecret(last === "txt" ? words.at(-2) : last)) return "secret";
  if (KEY_LIST.test(name)) return "credentials";
  const isData =
    !name.slice(1).includes(".") ||
    /^(?:txt|[ct]sv|json|toml|ini|ya?ml|secrets|cred\w*|passwords)$/.test(last);
  if (isData && (CREDENTIALS.test(name) || isPasswordName(name))) return "credentials";
  return isSettings(last) || words.includes("env") || last.endsWith("rc") ? "settings" : "unknown";
}

import { anyOf, binarySearch } from "../core/search.js";
import { isPasswordName, namesIn } from "./names.js";
import { precompile, type Substring, textBefore } from "./span.js";

/** What a statement is about, from the weakest sign of a credential to the strongest. */
export const Topic = { other: 0, key: 1, login: 2, password: 3 };
export type Topic = number;

/** It connects, logs in, encrypts, or names a user or a host. */
const LOGIN = anyOf(
  "i",
  /log(?:ged|s)?[ _-]?[io]n(?!f)|sign(?:ed)?[ _-]?in|signon|auth(?!or)|conn(?:ect|\b)|unlock|crypt|cipher|\baes|basic|account|wallet|recovery words/,
  /user(?![ _-]?(?:agent|id))|admin|\broot(?!less)|host|smtp|imap|ftp|ldap|snmp|wi-?fi|wlan|ssid|mqtt|sql/,
  /identify|register\b|\bwpa|vpn|vnc|rdp\b|radius|tacacs|keychain|keystore|\.pfx|\.p12|\bat\+\w+=/,
  /(?:client|api|sdk|session|db|database|source)\(| [-/][uh][ :]|@(?<=\w@)(?<!mailto:\S*)[\w-]+\.[a-z]|\.(?<=\D\d+\.)\d+\.\d+\.[1-9]\d*(?![\d/])/,
);

const REACH = 80;

function namesBefore(line: string, index: number, reach: number): Substring[] {
  const all = namesIn(line);
  const next = binarySearch(all.length, (at) => (all[at] as Substring).end > index);
  return all.slice(Math.max(0, next - 4), next).filter(({ end }) => index - end < reach);
}

/** Whether a word for a password ends up to `reach` characters before `index`. */
export function followsPassword(line: string, index: number, reach = REACH): boolean {
  return namesBefore(line, index, reach).some(
    ({ value }) => isPasswordName(value) || /cred|secrets?$|psk|[a-z] ?codes?$/i.test(value),
  );
}

/** The topic of the words before `index`. A longer `reach` looks further back. */
export function topicBefore(line: string, index: number, reach = REACH): Topic {
  const before = textBefore(line, index, reach * 1.5);
  if (followsPassword(line, index, reach) || /\Wassword|\bcred\b/.test(before))
    return Topic.password;
  if (precompile(LOGIN).test(before)) return Topic.login;
  return namesBefore(line, index, reach).length > 0 ? Topic.key : Topic.other;
}

import { MAX_PEEK, readLiteral, readWhole } from "./literal.js";
import { type MultilineFinder, matches, type SecretSpan } from "./span.js";
import { isSecretValue } from "./values.js";

interface SecretFlag {
  program: RegExp;
  prefix: RegExp;
  /** The argument is often something else, so it is hidden but not reported. */
  guess?: boolean;
}

/** `program` must match at the start of a word. */
function flag(program: RegExp, prefix: RegExp): SecretFlag {
  return { program: new RegExp(`(?<![a-zA-Z])(?:${program.source})`), prefix };
}

/** A command that takes a password from its input. */
export const READS_PASSWORD =
  /sudo -k?S|kinit|cryptsetup|pass\w*-(?:fd|stdin)|(?:^|[|;&] ?|sudo |smb|vnc)passwd /;
const INPUT = /\b(?:echo|printf) (?:-\w |["']%s\S{0,3} )?|<<< ?/g;

/** Arguments where even a plain word is a password. Other values need no list of programs. */
const FLAGS = [
  flag(/mysql|mariadb|7za? |rar /, / -p(?=\S)/g),
  flag(/login |mongo|sshpass/, /(?: login.{0,200}?|mongo.{0,200}?|sshpass) -p[ =]?/g),
  flag(/redis-cli|valkey-cli/, / (?:-a|AUTH|auth) /g),
  flag(/ldap/, / -w ?/g),
  flag(/sqlcmd|zip |unzip /, / -P ?/g),
  flag(/openssl/, / (?:-k |pass:)/g),
  flag(
    /curl|wget|https? -|lftp|smbclient/,
    / (?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:,%"']{0,100}[:,%]/g,
  ),
  flag(
    /(?:net|NET|Net)(?:\.exe)? [uU]/,
    / (?:use (?:\S{1,2} +)?(?:"\\[^"]{1,200}"|\\\S{1,200})|user [^\s/]{1,100})(?: +\/(?:[^\s"]|"[^"]{0,80}"){1,200}){0,4} +(?![\s/>&|])(?=\S+(?: +[/>&|]|["']|\s*$))/gi,
  ),
  { ...flag(/snmp/, / -c ?/g), guess: true },
  { ...flag(READS_PASSWORD, INPUT), guess: true },
  { ...flag(/(?:setuser|SETUSER|user) \S+ (?:.* )?on /, / >(?=\S)/g), guess: true },
  flag(/chpasswd/, /\b(?:echo|printf) ["']?[\w.-]{1,40}:/g),
];

export const COMMAND_TRIGGER =
  / -[a-z-]|passwd|kinit|cryptsetup| on >|redis-cli| use(?<=\bnet(?:\.exe)? use)|\\$/;

function flagsFor(line: string): SecretFlag[] {
  return FLAGS.filter(({ program }) => program.test(line));
}

/** Where the first such argument starts, whatever program the line names later. */
export function firstFlag(line: string): number {
  return Math.min(...FLAGS.map(({ prefix }) => line.search(prefix)).filter((at) => at >= 0));
}

/** Finds passwords in the arguments of commands, also after a line continuation. */
export class Commands implements MultilineFinder {
  private continued: SecretFlag[] = [];

  get idle(): boolean {
    return this.continued.length === 0;
  }

  find(line: string): SecretSpan[] {
    if (this.idle && !COMMAND_TRIGGER.test(line.toLowerCase())) return [];
    return [...this.continued, ...flagsFor(line)].flatMap(({ prefix, guess }) =>
      matches(prefix, line).flatMap((match) => {
        const index = match.index + match[0].length;
        const { value } = readLiteral(line, index, MAX_PEEK, /:$/);
        if (isOtherArgument(value) || !isSecretValue(value, "password", "string")) return [];
        return [{ ...readWhole(line, index, /:$/), rule: "password", guess }];
      }),
    );
  }

  advance(line: string): void {
    this.continued = line.endsWith("\\")
      ? [...new Set([...this.continued, ...flagsFor(line)])]
      : [];
  }
}

/** The next flag, or the `-p 8080:80` of another command on the line. */
function isOtherArgument(value: string): boolean {
  return /^-.{0,11}$|^--[a-z-]+(?:=|$)|^\d{0,5}(?:[:.]\d+)*$/.test(value);
}

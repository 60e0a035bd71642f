import { GLANCE, readLiteral } from "./literal.js";
import { matches, type Span } from "./span.js";
import { type Footing, isSecretValue } from "./values.js";

interface Command {
  /** The words that name it. */
  program: string;
  /** What stands directly before the secret among its arguments. */
  lead: RegExp;
  /** A plain word is a password here too, unless this says `loose`. */
  footing?: Footing;
}

/** Flags that do not say `password`, and so mean one only to these programs. */
const COMMANDS: Command[] = [
  { program: "mysql[a-z]*|mariadb|7za?|rar|unrar", lead: / -p(?=\S)/g },
  {
    program: "(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf|acr) login|mongo[a-z]*|cqlsh|twine|nuget",
    lead: / -p[ =]/g,
  },
  { program: "sshpass", lead: /sshpass -p ?/g },
  { program: "redis-cli|valkey-cli|keydb-cli", lead: / (?:-a|AUTH|auth) /g },
  { program: "ldap(?:search|add|modify|delete|whoami|passwd)|security add-[a-z]+|rabbitmqadmin", lead: / -w ?/g },
  { program: "sqlcmd|bcp|mosquitto_[ps]ub|zip|unzip|ipmitool|security import", lead: / -P ?/g },
  { program: "ssh-keygen", lead: / -[NP] /g },
  { program: "openssl", lead: / (?:-k |-K |-hmac |pass:)/g },
  {
    program: "curl|wget|https?(?= -)|xh|lftp",
    lead: / (?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:,"']{0,100}[:,]/g,
  },
  { program: "curl", lead: / (?:-u|--user) ["']?(?=[\w-]{16,100}:["']?(?: |$))/g, footing: "loose" },
  { program: "smbclient|rpcclient", lead: / -U ?["']?[^\s%]{1,100}%/g },
  { program: "gh (?:secret|variable) set", lead: / (?:-b|--body)[ =]/g, footing: "loose" },
  { program: "create secret", lead: / --from-literal[ =]["']?[\w.-]{1,100}=/g, footing: "loose" },
  {
    program: "secretsmanager|ssm put-parameter|keyvault secret",
    lead: / --(?:secret-string|value)[ =]/g,
    footing: "loose",
  },
  { program: "htpasswd", lead: / -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\S{1,200} ){1,2}(?=\S{1,200}(?:$| [|>&]))/g },
  { program: "rabbitmqctl", lead: / (?:add_user|change_password) \S{1,100} /g },
  { program: "net use", lead: / (?:\/user:|user )\S{1,100} /g, footing: "loose" },
  {
    program: "vault login|vault operator unseal|nuget push|snmp[a-z]+|snmp-server",
    lead: / (?:login|unseal|-k|-c|-A|-X|community) /g,
    footing: "loose",
  },
  { program: "chpasswd", lead: /\b(?:echo|printf) ["']?[\w.-]{1,40}:/g },
  {
    program:
      "password-stdin|with-token|passphrase-fd|sudo -S|passwd|kinit|secrets? (?:set|put|create)|secrets versions",
    lead: /\b(?:echo|printf)(?: -[ne]| ["']%s["'])? (?=\S{1,200} ?\|)|<<< ?/g,
    footing: "loose",
  },
];

const ANY_PROGRAM = new RegExp(`\\b(?:${COMMANDS.map(({ program }) => program).join("|")})\\b`, "g");

let programs: RegExp[] | undefined;

/** The known commands that a line names. */
export function commandsIn(line: string): Command[] {
  const named = [...new Set(matches(ANY_PROGRAM, line).map(([name]) => name))].join(" -\n");
  if (!named) return [];
  programs ??= COMMANDS.map(({ program }) => new RegExp(`^(?:${program})`, "m"));
  return COMMANDS.filter((_, index) => programs?.[index]?.test(`${named} -`));
}

/** Passwords among the arguments of commands. `continued` are those of an earlier line that ended in a backslash. */
export function findArguments(line: string, continued: Command[]): Span[] {
  return [...continued, ...commandsIn(line)].flatMap(({ lead, footing = "string" }) =>
    matches(lead, line).flatMap((match) => {
      const { start, end, value } = readLiteral(line, match.index + match[0].length, GLANCE, /:$/);
      // `-p 8080:80` and `-u 1000:1000` belong to another command on the line.
      const other = /^-|^[\d:.]+$/.test(value) && !/^\d{6,}$|^-.{12}/.test(value);
      return !other && isSecretValue(value, "password", footing) ? [{ start, end, rule: "password" }] : [];
    }),
  );
}

export type { Command };

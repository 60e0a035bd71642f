import { GLANCE, readLiteral } from "./literal.js";
import { matches, type Span } from "./span.js";
import { type Footing, isSecretValue } from "./values.js";

export interface Command {
  /** The words that name it. */
  program: RegExp;
  /** What stands directly before the secret among its arguments. */
  lead: RegExp;
  /** A plain word is a password here too, unless this says `loose`. */
  footing?: Footing;
}

/** Flags that do not say `password`, and so mean one only to these programs. */
const COMMANDS: Command[] = [
  { program: /\b(?:mysql[a-z]*|mariadb|7za?|rar|unrar)\b/, lead: / -p(?=\S)/g },
  { program: /\bmc (?:alias|config)\b/, lead: / https?:\S{1,200} \S{1,100} /g },
  {
    program: /\b(?:(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf|acr) login|mongo[a-z]*|cqlsh|twine|nuget)\b/,
    lead: / -p[ =]/g,
  },
  { program: /\bsshpass\b/, lead: /sshpass -p ?/g },
  { program: /\b(?:redis-cli|valkey-cli|keydb-cli)\b/, lead: / (?:-a|AUTH|auth) /g },
  {
    program: /\b(?:ldap(?:search|add|modify|delete|whoami|passwd)|security add-[a-z]+|rabbitmqadmin)\b/,
    lead: / -w ?/g,
  },
  { program: /\b(?:sqlcmd|bcp|mosquitto_[ps]ub|zip|unzip|ipmitool|security import)\b/, lead: / -P ?/g },
  { program: /\bssh-keygen\b/, lead: / -[NP] /g },
  { program: /\bopenssl\b/, lead: / (?:-k |-K |-hmac |pass:)/g },
  {
    program: /\b(?:curl|wget|https?(?= -)|xh|lftp)\b/,
    lead: / (?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:,"']{0,100}[:,]/g,
  },
  { program: /\bcurl\b/, lead: / (?:-u|--user) ["']?(?=[\w-]{16,100}:["']?(?: |$))/g, footing: "loose" },
  { program: /\b(?:smbclient|rpcclient)\b/, lead: / -U ?["']?[^\s%]{1,100}%/g },
  { program: /\b(?:gh (?:secret|variable) set)\b/, lead: / (?:-b|--body)[ =]/g, footing: "loose" },
  { program: /\bcreate secret\b/, lead: / --from-literal[ =]["']?[\w.-]{1,100}=/g, footing: "loose" },
  {
    program: /\b(?:secretsmanager|ssm put-parameter|keyvault secret)\b/,
    lead: / --(?:secret-string|value)[ =]/g,
    footing: "loose",
  },
  { program: /\bhtpasswd\b/, lead: / -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:\S{1,200} ){1,2}(?=\S{1,200}(?:$| [|>&]))/g },
  { program: /\brabbitmqctl\b/, lead: / (?:add_user|change_password) \S{1,100} /g },
  { program: /\bnet use\b/, lead: / (?:\/user:|user )\S{1,100} /g, footing: "loose" },
  {
    program: /\b(?:vault login|vault operator unseal|nuget push|snmp[a-z]+|snmp-server)\b/,
    lead: / (?:login|unseal|-k|-c|-A|-X|community) /g,
    footing: "loose",
  },
  { program: /\bchpasswd\b/, lead: /\b(?:echo|printf) ["']?[\w.-]{1,40}:/g },
  {
    program:
      /\b(?:password-stdin|with-token|passphrase-fd|sudo -S|passwd|kinit|secrets? (?:set|put|create)|secrets versions)\b/,
    lead: /\b(?:echo|printf)(?: -[ne]| ["']%s["'])? (?=\S{1,200} ?\|)|<<< ?/g,
    footing: "loose",
  },
];

/** A flag, a pipe, or one of the few commands that take a secret with neither. */
export const COMMAND_CUE = / -[a-z-]|echo |printf |<<<|rabbitmqctl|net use|mc alias|vault |snmp/;

/** The known commands that a line names. */
export function commandsIn(line: string): Command[] {
  return COMMANDS.filter(({ program }) => program.test(line));
}

/** Passwords among the arguments of commands. `continued` are those of an earlier line that ended in a backslash. */
export function findArguments(line: string, continued: Command[]): Span[] {
  if (continued.length === 0 && !COMMAND_CUE.test(line.toLowerCase())) return [];
  return [...continued, ...commandsIn(line)].flatMap(({ lead, footing = "string" }) =>
    matches(lead, line).flatMap((match) => {
      const { start, end, value } = readLiteral(line, match.index + match[0].length, GLANCE, /:$/);
      // `-p 8080:80` and `-u 1000:1000` belong to another command on the line.
      const other = /^-|^[\d:.]+$/.test(value) && !/^\d{6,}$|^-.{12}/.test(value);
      return !other && isSecretValue(value, "password", footing) ? [{ start, end, rule: "password" }] : [];
    }),
  );
}

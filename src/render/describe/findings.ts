/** The text about findings that all formats share. Each format does its own escaping. */
import { rank } from "../../core/finding.js";
import type { Finding, Result } from "../../core/result.js";
import { stands } from "../../core/verdict.js";
import { dedent, lines, singleLine } from "../layout.js";

export const UNVERIFIED = "Unverified: the quote is not in what was sent";

type FindingGroups = Record<"standing" | "unverified" | "setAside", Finding[]>;

/** Each group has the most severe first. Dismissed findings are left out. */
export function groupFindings({ findings }: Result): FindingGroups {
  const shown = findings
    .filter(({ state }) => state !== "dismissed")
    .sort((a, b) => rank(b.severity) - rank(a.severity));
  return {
    standing: shown.filter((finding) => stands(finding) && finding.verified),
    unverified: shown.filter((finding) => stands(finding) && !finding.verified),
    setAside: shown.filter((finding) => !stands(finding)),
  };
}

/** Verified findings come first. */
export function standingFindings(result: Result): Finding[] {
  const { standing, unverified } = groupFindings(result);
  return [...standing, ...unverified];
}

export function locationOf({ source, line }: { source: string; line: number }): string {
  return singleLine(line > 0 ? `${source}:${line}` : source);
}

/** Roles are named, not counted: models make the same mistakes, so agreement is no proof. */
export function raisedBy({ check, roles }: Finding): string {
  return check ? `${check} check` : singleLine(roles.join(", "));
}

/** The number is what a person types. It has no `#`, which starts a comment in a shell. */
export function findingName({ id, number }: Pick<Finding, "id" | "number">): string {
  return number ? `finding ${number} (${id})` : id;
}

export function ruleIdOf({ check, roles }: Finding): string {
  return check ? `check/${check}` : `role/${roles[0] ?? "reviewer"}`;
}

/** The whole lines that a finding suggests in the place of those from `line` to `lastLine`. */
export function editOf({ edit, line }: Finding): { lastLine: number; after: string } | undefined {
  return edit && { lastLine: line + edit.before.split("\n").length - 1, after: edit.after };
}

/** A suggested edit as the lines of a diff. Empty if there is none. */
export function editDiff({ edit }: Finding): string[] {
  if (!edit) return [];
  const after = dedent(`${edit.before}\n${edit.after}`).split("\n");
  const before = after.splice(0, edit.before.split("\n").length);
  const most = Math.min(before.length, after.length);
  let [above, below] = [0, 0];
  while (above < most && before[above] === after[above]) above++;
  while (above + below < most && before.at(-below - 1) === after.at(-below - 1)) below++;
  return [
    ...before.slice(0, above).map((row) => `  ${row}`),
    ...before.slice(above, before.length - below).map((row) => `- ${row}`),
    ...after.slice(above, after.length - below).map((row) => `+ ${row}`),
    ...before.slice(before.length - below).map((row) => `  ${row}`),
  ];
}

export function findingTags(finding: Finding): string[] {
  const state = finding.state === "open" ? "still open" : "";
  return [
    findingName(finding),
    raisedBy(finding),
    singleLine(finding.models.join(", ")),
    state,
  ].filter(Boolean);
}

export function findingText({ verified, quote, why, fix }: Finding): string {
  return lines(
    !verified && `${UNVERIFIED}.`,
    why.trim(),
    quote.trim() && `Quote: ${quote.trim()}`,
    fix.trim() && `Fix: ${fix.trim()}`,
  );
}

/** The last line of a finding: why it was set aside, or else its fix. */
export function findingFooter({ overruled, refuted, fix }: Finding): [label: string, text: string] {
  if (overruled !== undefined) return ["Overruled by the Head", overruled || "no reason given"];
  return refuted === undefined ? ["Fix", fix] : ["Refuted", refuted || "no reason given"];
}

import type { RoundRecord } from "../../core/api.js";
import { formatCount } from "../../core/wording.js";
import { costOfCalls } from "../cost.js";
import { findingName, locationOf } from "../describe/findings.js";
import { outcomeOf } from "../describe/summary.js";
import { escapeCommands, printable } from "../escape.js";
import { renderMarkdown } from "../formats/markdown.js";
import { code, prose } from "../formats/markdown-escape.js";
import { lines, paragraphs } from "../layout.js";

/** A round as Markdown: the outcome, the dismissed findings, then each consultation. */
export function renderDecisionRecord(round: RoundRecord): string {
  const { id, repository, results } = printable(round);
  const last = results.at(-1);
  const decided = results.findLast((result) => result.decision);
  const commits = results.findLast((result) => result.scope?.head)?.scope;
  const latest = new Map(
    results.flatMap((result) => result.findings).map((finding) => [finding.id, finding]),
  );
  const dismissed = [...latest.values()]
    .filter(({ state }) => state === "dismissed")
    .map((finding) => {
      const location = code(locationOf(finding));
      const reason = prose(finding.dismissal ?? "");
      return `- ${code(findingName(finding))} ${prose(finding.title)} (${location}): ${reason}`;
    });
  const cost = costOfCalls(results.flatMap((result) => result.calls));
  const page = paragraphs(
    `# Decision record: ${prose(decided?.question || last?.question || `round ${id}`)}`,
    lines(
      `- Decision: ${decided?.decision ? `**${decided.decision.decision}**` : "none by the Head"}`,
      last && `- Last result: ${outcomeOf(last)}, at ${prose(last.at)}`,
      `- Round ${code(id)} of ${code(repository)}`,
      commits?.head &&
        `- Commits: ${code(commits.base ? `${commits.base}..${commits.head}` : commits.head)}`,
      `- ${formatCount(results.length, "consultation")}, ${prose(cost)}`,
    ),
    dismissed.length > 0 && paragraphs("## Dismissed", lines(...dismissed)),
    ...results.map(renderMarkdown),
  );
  return escapeCommands(page);
}

import type { Ruled } from "../../core/api.js";
import { findingName, locationOf } from "../describe/findings.js";
import { escapeCommands } from "../escape.js";
import { lines, singleLine, type Terminal, wrap } from "../layout.js";

export function renderRuling({ findings, file }: Ruled, { width }: Terminal): string {
  const rows = findings.map((finding) => {
    const verb = finding.state === "dismissed" ? "Dismissed" : "Accepted";
    return `${verb} ${findingName(finding)}: ${singleLine(finding.title)} (${locationOf(finding)})`;
  });
  return escapeCommands(
    lines(
      ...rows.map((row) => wrap(row, width, "", "  ")),
      file && `Commit ${file} to share this with the team.`,
    ),
  );
}

import { writeDismissal } from "../config/dismissals.js";
import type { FindingNames, Ruled } from "../core/api.js";
import { type Clean, text } from "../core/clean.js";
import { Fault } from "../core/fault.js";
import type { Finding } from "../core/result.js";
import { uniqueBy } from "../core/search.js";
import type { StoredFinding } from "../findings/history.js";
import {
  applyRuling,
  dismissalHash,
  type Ruling,
  type TrackedFinding,
  withFinding,
} from "../findings/tracked-finding.js";
import { findingsByName, saveRuling } from "../ledger/findings.js";
import { findById, LIST_FINDINGS } from "./history.js";
import { followMove, rememberLocation } from "./moved-project.js";
import type { Workspace } from "./workspace.js";

type Decision = { kind: Ruling["kind"]; why: string; team: boolean; privateFiles?: Set<string> };

/** The findings with these numbers or ids, each once. It fails if a name matches none. */
export async function findFindings(
  workspace: Workspace,
  names: FindingNames,
): Promise<TrackedFinding[]> {
  const { ledger, project } = workspace;
  await followMove(workspace);
  const found = [names].flat().map((name) => {
    const find = (prefix: string): StoredFinding[] => findingsByName(ledger(), project, prefix);
    return findById(find, String(name), "finding in this repository", LIST_FINDINGS).tracked;
  });
  return uniqueBy(found, ({ finding }) => finding.id);
}

function checkRuling(
  { finding, secretHash, unguessable }: TrackedFinding,
  { kind, team, privateFiles }: Decision,
): void {
  const name = `Finding ${finding.number ?? finding.id}`;
  if (kind === "dismissed" && secretHash === "") {
    const fix = "Run the review again, then dismiss the finding.";
    throw new Fault("bad_usage", `${name} was stored with a key that is lost.`, fix);
  }
  if (!team) return;
  const refuse = (why: string, otherwise = ""): never => {
    const fix = `Dismiss it for yourself, without --team${otherwise}.`;
    throw new Fault("bad_usage", `${name} ${why}.`, fix);
  };
  if (!finding.verified) refuse("quotes no code that exists, so the team has nothing to dismiss");
  if (secretHash !== undefined && !unguessable) {
    refuse(
      "quotes a line that may hold a password. The team's file would need a hash of it, " +
        "from which it could be guessed",
      ", or move the value out of that line",
    );
  }
  if (privateFiles?.has(finding.source) && finding.check !== "secret")
    refuse(`quotes the private file ${finding.source}, and the team's file is not private`);
}

/** The files that an ignore pattern or an encrypting filter marks as private. */
async function privateAmong(workspace: Workspace, paths: string[]): Promise<Set<string>> {
  const [{ findRules, loadProjectSettings, markedPrivate }, { openSettings }] = await Promise.all([
    import("./rules.js"),
    import("./settings.js"),
  ]);
  const source = findRules(workspace);
  const user = await openSettings(workspace.host.env, workspace.redactor);
  return markedPrivate({ ...source, ...(await loadProjectSettings(user, source)) }, paths);
}

/**
 * Records a person's ruling on all of the findings, or on none if one of them is refused.
 * Accepting a finding takes back any dismissal, the team's too.
 */
export async function ruleOnFindings(
  workspace: Workspace,
  names: FindingNames,
  decision: Decision,
): Promise<Ruled> {
  if (decision.kind === "dismissed" && decision.why.trim() === "") {
    throw new Fault("bad_usage", "A dismissal needs a reason.", 'Add --why "the reason".');
  }
  const all = await findFindings(workspace, names);
  const paths = all.map(({ finding }) => finding.source);
  const privateFiles = decision.team ? await privateAmong(workspace, paths) : undefined;
  for (const tracked of all) checkRuling(tracked, { ...decision, privateFiles });
  const findings: Finding[] = [];
  let file: Clean | null = null;
  for (const tracked of all) {
    const ruled = await ruleOn(workspace, tracked, { ...decision, privateFiles });
    findings.push(ruled.finding);
    file ??= ruled.file;
  }
  const [finding] = findings;
  if (!finding) throw new Fault("bad_usage", "No finding is named.", LIST_FINDINGS);
  return { finding, findings, file };
}

async function ruleOn(
  workspace: Workspace,
  stored: TrackedFinding,
  { kind, why, team, privateFiles }: Decision,
): Promise<Omit<Ruled, "findings">> {
  const { ledger, project, root, redactor } = workspace;
  const tracked = withFinding(stored, { state: "open", dismissal: undefined });
  const { finding, removed } = tracked;
  // Only a dismissal stores the hash, because a secret in the quoted lines is part of it.
  const codeHash = kind === "dismissed" ? dismissalHash(tracked) : text``;
  const reason = redactor.text(why);
  const quote = privateFiles?.has(finding.source) ? text`` : finding.quote;
  const forTeam = team ? { ...finding, quote, removed, seal: codeHash, reason } : null;
  const file = team || kind === "accepted" ? await writeDismissal(root, finding.id, forTeam) : null;
  const ruling = { kind, severity: finding.severity, codeHash, reason };
  await rememberLocation(workspace);
  saveRuling(ledger(), project, finding.id, ruling);
  return { finding: applyRuling(tracked, ruling).finding, file: redactor.value(file) };
}

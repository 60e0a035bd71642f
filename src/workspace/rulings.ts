import { writeDismissal } from "../config/dismissals.js";
import type { FindingNames, Ruled } from "../core/api.js";
import { type Clean, text } from "../core/clean.js";
import { Fault } from "../core/fault.js";
import type { Finding } from "../core/result.js";
import { uniqueBy } from "../core/search.js";
import { wholeSource } from "../evidence/redacted.js";
import type { StoredFinding } from "../findings/history.js";
import { locate, shortHash } from "../findings/locate.js";
import {
  applyRuling,
  dismissalHash,
  type Ruling,
  type TrackedFinding,
  withFinding,
} from "../findings/tracked-finding.js";
import { commitFiles } from "../git/project-files.js";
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

function refusal({ finding }: TrackedFinding, why: string, fix: string): Fault {
  return new Fault("bad_usage", `Finding ${finding.number ?? finding.id} ${why}.`, fix);
}

async function checkRuling(
  workspace: Workspace,
  tracked: TrackedFinding,
  { kind, team, privateFiles }: Decision,
): Promise<void> {
  const { finding, secretHash, unguessable } = tracked;
  if (kind === "dismissed" && secretHash === "") {
    const fix = "Run the review again, then dismiss the finding.";
    throw refusal(tracked, "was stored with a key that is lost", fix);
  }
  if (!team) return;
  const forYourself = "Dismiss it for yourself, without --team.";
  if (!finding.verified) {
    const why = "quotes no code that exists, so the team has nothing to dismiss";
    throw refusal(tracked, why, forYourself);
  }
  if (privateFiles?.has(finding.source) && finding.check !== "secret") {
    const why = `quotes the private file ${finding.source}, and the team's file is not private`;
    throw refusal(tracked, why, forYourself);
  }
  if (secretHash === undefined || unguessable || (await isValueCommitted(workspace, tracked)))
    return;
  throw refusal(
    tracked,
    "quotes a value that may be a password and is not committed. " +
      "The team's file would need a hash of it, from which it could be guessed",
    "If it is no secret, commit that line first. Or dismiss it for yourself, without --team.",
  );
}

/** Whether HEAD has the finding's redacted value. Then a hash of it tells the team nothing new. */
async function isValueCommitted(
  { repository, redactor }: Workspace,
  tracked: TrackedFinding,
): Promise<boolean> {
  if (!repository) return false;
  const path = tracked.finding.source;
  const committed = await commitFiles(repository, "HEAD").read([path]);
  const source = wholeSource(redactor, path, "file", committed.get(path) ?? "");
  const hashes = tracked.finding.check
    ? source.hits.map(({ digest }) => shortHash(digest, null))
    : [locate(tracked, [source])?.secretHash];
  return hashes.includes(tracked.secretHash);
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
  for (const tracked of all) await checkRuling(workspace, tracked, { ...decision, privateFiles });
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

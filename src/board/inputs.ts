import type { TranscriptWatcher } from "../checks/transcript.js";
import { isReviewConfig, PROJECT_SETTINGS } from "../config/paths.js";
import type { Roster } from "../config/roles/roster.js";
import { projectIgnore } from "../config/settings/load.js";
import type { Clean } from "../core/clean.js";
import type { EvidenceOptions, Source } from "../core/evidence.js";
import { Fault } from "../core/fault.js";
import type { LocalFinding } from "../core/finding.js";
import type { LoadedSettings } from "../core/settings.js";
import { type Evidence, gather } from "../evidence/gather.js";
import type { FilePatch } from "../evidence/inputs/patch-text.js";
import { hasEvidenceOption, type ResolvedScope, resolveScope } from "../evidence/scope.js";
import { diskFiles } from "../git/project-files.js";
import { isOn } from "../git/repository.js";
import { commitTree } from "../git/tree.js";
import type { TranscriptInfo } from "../transcripts/events.js";
import { loadProjectRoster } from "../workspace/roster.js";
import { roundOf, startRoundIfGrown, stateOfWork } from "../workspace/round.js";
import {
  editedRulesNotices,
  findRules,
  loadProjectSettings,
  type ProjectSettings,
  type RuleSource,
} from "../workspace/rules.js";
import { searchedFiles } from "../workspace/searched-files.js";
import { openSettings } from "../workspace/settings.js";
import type { ResultPart, RunContext } from "./run.js";

/** What a command is about, and the settings that apply to it. */
export interface Subject extends RuleSource {
  options: EvidenceOptions;
  scope: ResolvedScope;
  result: ResultPart;
}

/** Everything that is gathered before a model is asked. */
export interface Inputs extends Subject, ProjectSettings {
  question: Clean;
  evidence: Evidence;
  /** A hash of the working tree's content. */
  state: Clean;
  round: Clean;
  runChecks(): Promise<LocalFinding[]>;
}

/** Finds the commits to compare, and the version of the project's rules that applies to them. */
export async function findSubject(context: RunContext, given: EvidenceOptions): Promise<Subject> {
  const { redactor } = context;
  const { roles = [], hook } = context.options;
  const wantsFailure = roles.includes("debugger") && !hook && !hasEvidenceOption(given);
  const { options, ...scope } = wantsFailure
    ? await (await import("./failed-run.js")).withFailedRun(context, given)
    : await resolveScope(given, context);
  const { kind, label, base, head } = scope;
  context.options.onProgress?.({ type: "scope", label });
  const result = { scope: { kind: redactor.text(kind), label, base, head } };
  const rules = findRules(context, scope, { ...options, trustChange: trustsChange(context) });
  return { options, scope, ...rules, result };
}

/** A hook is a gate, so it never takes the rules from the change. */
const trustsChange = ({ options }: RunContext): boolean => !!options.trustChange && !options.hook;

/** The settings, and their source. A patch is one more change, wherever it was made. */
async function loadRules(
  context: RunContext,
  user: LoadedSettings,
  { projectFiles, changeFiles, originalFiles, rulesCommit, encrypted }: RuleSource,
  patch?: FilePatch[],
): Promise<Rules> {
  const source = { projectFiles, changeFiles, originalFiles, rulesCommit, encrypted };
  let unapplied: string[] = [];
  if (patch) {
    const patched = await import("../evidence/inputs/patched-files.js");
    source.changeFiles = patched.withPatch(changeFiles, patch);
    source.originalFiles = patched.withoutPatch(
      originalFiles,
      patch,
      context.repository,
      rulesCommit,
    );
    source.projectFiles = trustsChange(context) ? source.changeFiles : source.originalFiles;
    unapplied = await patched.unappliedPatterns(changeFiles, patch, PROJECT_SETTINGS);
  }
  const { ignore, ...settings } = await loadProjectSettings(user, source);
  // A broken file in the working tree must not stop the review of a commit or of the index.
  const checkout = changeFiles.onDisk
    ? []
    : await projectIgnore(diskFiles(context.root)).catch(() => []);
  const ignoreCase = isOn(context.repository, "core.ignorecase", false);
  return {
    ...source,
    ...settings,
    ignore: { ...ignore, change: [...ignore.change, ...unapplied], checkout, ignoreCase },
  };
}

/** The checks of each read of a transcript, which a hook's commands share. */
const watchers = new WeakMap<TranscriptInfo, TranscriptWatcher | undefined>();

/** Reads the settings, then gathers and redacts the evidence. */
export async function loadInputs(context: RunContext, subject: Subject): Promise<Inputs> {
  const { host, redactor, repository, root } = context;
  const { options, scope } = subject;
  // Git lists the base while the working tree is hashed. `gather` reports a failure.
  if (repository && scope.kind !== "none") commitTree(repository, scope.base).catch(() => {});
  const [state, user, checks] = await Promise.all([
    stateOfWork(context),
    openSettings(host.env, redactor),
    options.transcript === undefined ? null : import("../checks/transcript.js"),
  ]);
  const startRules = (patch?: FilePatch[]): ReturnType<typeof loadRules> => {
    const loading = loadRules(context, user, subject, patch);
    // They load beside the evidence, so a failure must not end the process before it is awaited.
    loading.catch(() => {});
    return loading;
  };
  let loadingRules = startRules();

  const evidence = await gather(scope, options, {
    ...context,
    ignore: async () => (await loadingRules).ignore,
    rulesCommit: subject.rulesCommit,
    searched: searchedFiles(context),
    onPatch: (patch) => {
      loadingRules = startRules(patch);
    },
    watch: (info) => {
      const watcher = checks?.watchTranscript(info, { redactor, host, root });
      watchers.set(info, watcher);
      return (event) => watcher?.see(event);
    },
  });
  const rules = await loadingRules;
  const runChecks = async (): Promise<LocalFinding[]> => {
    const diff = evidence.sources.filter((source) => source.kind === "diff");
    const { checkChange } = await import("../checks/change.js");
    const watcher = evidence.transcript && watchers.get(evidence.transcript.info);
    const inTranscript = watcher?.finish(scope.kind === "none" && diff.length === 0 ? null : diff);
    return [
      ...checkChange(evidence.sources, evidence.secrets, scope.isOneCommit),
      ...(inTranscript ?? []),
    ];
  };

  // Redacted only now, because the settings may name more secrets.
  const question = redactor.text(context.question);
  const notices = [...rules.loaded.notices, ...scope.notices, ...evidence.notices];
  // The free checks use no role, but they are the hook that can stop a broken rules file.
  if (context.command === "check" && editedRules(rules, evidence.sources).length > 0)
    notices.push(...((await loadRoles(context, { ...rules, evidence })).result.notices ?? []));
  const result: ResultPart = { question, notices };
  if (evidence.transcript) {
    const { info, turns, interrupted, subagent } = evidence.transcript;
    const { path, format } = info;
    result.transcript = redactor.value({ path, format, turns, interrupted, subagent });
    if (!context.options.dryRun) startRoundIfGrown(context, info);
  }
  const round = roundOf(context, state);
  const inputs = { question, evidence, state, round, runChecks };
  return { ...subject, ...rules, ...inputs, result: { ...result, round } };
}

type Rules = RuleSource & ProjectSettings;

function editedRules(rules: Rules, reviewed: Source[]): string[] {
  const inChange = reviewed
    .filter(({ kind }) => kind === "diff")
    .filter(({ name, previous = name }) => [name, previous].some(isReviewConfig));
  return [...rules.editedRules, ...inChange.map(({ name }) => name)];
}

/** The paths that choose the guidance: the change's, or with no change those of the named files. */
function reviewedPaths(sources: Source[]): string[] {
  const changed = sources.filter(({ kind }) => kind === "diff");
  const files = changed.length > 0 ? changed : sources.filter(({ kind }) => kind === "file");
  return files.flatMap(({ name, previous }) => (previous ? [name, previous] : [name]));
}

/** The base's roles and guidance, and the roles that the change adds. */
export async function loadRoles(
  context: RunContext,
  rules: Rules & Pick<Inputs, "evidence">,
): Promise<Roster & { result: ResultPart }> {
  const reviewed = rules.evidence.sources;
  const roster = await loadProjectRoster(context, rules, rules.ignore, reviewedPaths(reviewed));
  const { edited, hiddenByChange } = roster;
  const notices = trustsChange(context)
    ? ["With --trust-change, the rules are read from the change, so this is only a trial."]
    : editedRulesNotices([...editedRules(rules, reviewed), ...edited]);
  const fullyReviewed = hiddenByChange.length === 0;
  if (!fullyReviewed) {
    const files = hiddenByChange.join(", ");
    notices.push(
      `The change's own ignore patterns or filters keep back guidance (${files}), so it cannot pass.`,
    );
  }
  return { ...roster, result: { notices: [...roster.notices, ...notices], fullyReviewed } };
}

export function noEvidence({ scope }: Subject): Fault {
  return new Fault(
    "missing_evidence",
    scope.kind === "none"
      ? "The evidence is empty."
      : `There is no change to review (${scope.label}).`,
    "Name the evidence with --commit HEAD, --base REF or -f PATH, or use --question-only.",
  );
}

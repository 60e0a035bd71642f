import type { Clean } from "../core/clean.js";
import type { EvidenceOptions, Scope, Source } from "../core/evidence.js";
import { Fault } from "../core/fault.js";
import { shortList } from "../core/wording.js";
import { whyNoRepository } from "../git/repository.js";
import type { ScopeContext } from "./context.js";
import type { Narrowing } from "./scopes/only.js";
import {
  baseRange,
  branchRange,
  commitHookRange,
  commitRange,
  type GitRange,
  NO_RANGE,
  uncommittedRange,
  unpushedRange,
  workRange,
} from "./scopes/range.js";
import type { Target } from "./scopes/target.js";

export interface ResolvedScope
  extends Scope,
    Pick<GitRange, "bases" | "tips" | "tag" | "isOneCommit" | "notices"> {
  /** Set where `--only` or a path narrows the change. */
  only?: Narrowing;
  /** The files of the target's paths that have no change. They are reviewed whole. */
  wholeFiles?: string[];
  /** A failed run under `advisor record` that is part of the evidence. */
  failedRun?: { command: Clean; log: Source };
}

type ScopeOptions = EvidenceOptions & { hook?: boolean };

const CHANGE_OPTIONS = ["diff", "staged", "base", "commit", "unpushed", "patch"] as const;
const INPUT_OPTIONS = ["files", "log", "transcript", "texts", "stdin"] as const;

function optionsSet(options: EvidenceOptions, keys: readonly (keyof EvidenceOptions)[]): string[] {
  return keys.filter((key) => {
    const value = options[key];
    if (key === "texts" || Array.isArray(value)) return Object.keys(value ?? {}).length > 0;
    return value !== undefined && value !== false;
  });
}

export function hasEvidenceOption(options: EvidenceOptions): boolean {
  const all = [
    ...CHANGE_OPTIONS,
    ...INPUT_OPTIONS,
    "withWork",
    "questionOnly",
    "target",
    "only",
  ] as const;
  return optionsSet(options, all).length > 0;
}

export function countStdinUses({ patch, log, transcript, files = [] }: EvidenceOptions): number {
  return [patch, log, transcript, ...files].filter((name) => name === "-").length;
}

function refuseConflicts(options: EvidenceOptions): void {
  const changes = optionsSet(options, CHANGE_OPTIONS).map((key) => `--${key}`);
  const refuse = (message: string, fix: string): never => {
    throw new Fault("bad_usage", message, fix);
  };
  if (changes.length > 1)
    refuse(`${changes.join(" and ")} name different changes.`, "Use one of them.");
  if (options.questionOnly && hasEvidenceOption({ ...options, questionOnly: false }))
    refuse("--question-only cannot go with other evidence.", "Drop it, or the other evidence.");
  if (countStdinUses(options) > 1)
    refuse("Standard input can be read only once.", "Use - for only one option.");
}

async function rangeOf(
  options: ScopeOptions,
  { host, repository }: ScopeContext,
  tip?: string,
): Promise<GitRange | null> {
  const [named] = optionsSet(options, CHANGE_OPTIONS);
  // `--only` narrows a piped diff, or else the work in hand.
  const needsChange = options.only?.length
    ? !options.stdin || countStdinUses(options) > 0
    : !hasEvidenceOption(options);
  const wantsWork = needsChange || (options.withWork && repository);
  if (named === "patch" || (!named && !tip && !wantsWork)) return null;
  if (!repository) {
    const cause = await whyNoRepository(host);
    throw new Fault(
      "missing_evidence",
      `${host.cwd} is not in a git repository that can be read: ${cause}`,
      "Run advisor in a repository, or name the evidence with -f, --patch or --log.",
    );
  }
  if (named === "staged" && options.hook) return commitHookRange(repository);
  if (named === "diff" || named === "staged") return uncommittedRange(repository, named);
  if (options.base !== undefined) return baseRange(repository, options.base, tip);
  if (tip) return branchRange(repository, tip);
  if (options.commit !== undefined) return commitRange(repository, options.commit);
  if (options.unpushed !== undefined)
    return unpushedRange(repository, options.unpushed, options.pushed);
  return workRange(repository);
}

function inputsLabel(options: EvidenceOptions): string {
  const names = [
    options.questionOnly && "the question alone",
    options.patch !== undefined && `the patch ${options.patch}`,
    ...(options.files ?? []),
    options.log !== undefined && `the log ${options.log}`,
    options.transcript !== undefined && "the transcript",
    ...Object.keys(options.texts ?? {}),
    options.stdin && countStdinUses(options) === 0 && "piped input",
  ];
  return shortList(names.flatMap((name) => name || []));
}

/**
 * Finds the commits and paths that the options refer to. The default is the work in hand. In the
 * returned options, a target is replaced by the options that it stands for.
 */
export async function resolveScope(
  given: ScopeOptions,
  context: ScopeContext,
): Promise<ResolvedScope & { options: EvidenceOptions }> {
  refuseConflicts(given);
  const [change] = optionsSet(given, CHANGE_OPTIONS);
  const target: Target =
    optionsSet(given, ["target"]).length > 0
      ? await (await import("./scopes/target.js")).resolveTarget(given, change, context)
      : { options: given };
  const { options, tip, paths = [], whole, notices = [] } = target;
  const range = target.range ?? (await rangeOf(options, context, tip)) ?? NO_RANGE;
  const { only: globs = [] } = options;
  const only =
    globs.length + paths.length > 0
      ? (await import("./scopes/only.js")).narrowTo({ globs, paths }, context)
      : undefined;
  const names = [
    only ? `${range.label || "the change"}, ${only.label}` : range.label,
    whole && `all of ${shortList(whole.names)}`,
    inputsLabel(options),
  ];
  const label = names.filter(Boolean).join("; ") || "no change, outside git";
  const commits = context.redactor.value({ label, base: range.bases[0] ?? null, head: range.head });
  const all = [...notices, ...range.notices];
  return { ...range, ...commits, notices: all, only, wholeFiles: whole?.files, options };
}

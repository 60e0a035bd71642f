import { EXAMPLE_MODEL_REF, type ModelMap, noModel } from "../../config/models/route.js";
import { type Clean, text } from "../../core/clean.js";
import type { CoverageState, Lookups, Source, ToolSpec } from "../../core/evidence.js";
import { EXIT_CODES, faultOf } from "../../core/fault.js";
import type { Model, Route } from "../../core/model.js";
import { outputCap } from "../../core/model.js";
import type { Call, Result, Seat } from "../../core/result.js";
import { uniqueBy } from "../../core/search.js";
import type { Role, Settings } from "../../core/settings.js";
import { TOOL_SPECS } from "../../evidence/tools/specs.js";
import { firstError, type ResultPart, type RunContext } from "../run.js";
import type { LookupRecord } from "./lookups.js";
import type { Request } from "./request.js";

/** A role with its model and its limits. */
export interface RoleModel {
  role: Role;
  route: Route;
  /** The route's model, or its fallback after that was needed. */
  model: Model;
  /** False in a preview with no model set. `model` is then only an example for price and size. */
  isModelSet: boolean;
  /** The cap on the answer, without the allowance for reasoning. */
  answerTokens: number;
  limits: Settings["limits"];
  notices: string[];
}

/**
 * One role's turn, for the advisor, a specialist and the Head alike. Planning makes it, and each
 * later step returns a copy with more filled in.
 */
export interface RoleTurn<Reply = unknown, Answer = unknown> extends RoleModel {
  /** What is to be sent: one request, several under `--split`, or none if an answer is reused. */
  requests: Request<Reply>[];
  /** Every source, with how much of it the role gets. */
  coverage: Source[];
  /** A verifying pass may repeat each request. */
  willVerify: boolean;
  /** The key of its answer in the ledger, if `model` gives that answer. */
  answerKey(model: Model): Clean;
  /** The record whose answer is reused. */
  reusedFrom: Clean | null;
  /** The reused answer, or what is made of the replies. */
  answer: Answer | null;
  /** One for each request that was answered, or of whose cut reply something could be read. */
  replies: { request: Request<Reply>; value: Reply; lookups: LookupRecord[]; isCut?: boolean }[];
  calls: Call[];
  /** Everything that the model looked up. */
  lookedUp: Source[];
  /** Some request left the machine. */
  sent: boolean;
  error: Result["error"];
}

/** The role with each model that `--model` names, or with its slot's model. */
export async function resolvePanel(
  context: RunContext,
  models: ModelMap,
  settings: Settings,
  role: Role,
): Promise<RoleModel[]> {
  const flags = modelFlags(context);
  const all = await Promise.all(
    (flags.length > 0 ? flags : [undefined]).map((flag) =>
      resolveRoleModel(context, models, settings, role, flag),
    ),
  );
  const panel = uniqueBy(all, ({ model }) => String(modelKey(model)));
  // A fallback to another model of the panel would give one opinion twice.
  return panel.map((one) => {
    const isSeated = panel.some(({ model }) => model.ref === one.route.fallback?.ref);
    return isSeated ? { ...one, route: { ...one.route, fallback: null } } : one;
  });
}

export function modelFlags({ options }: RunContext): string[] {
  return [options.model ?? []].flat();
}

export async function resolveRoleModel(
  context: RunContext,
  models: ModelMap,
  { board, limits: setLimits }: Settings,
  role: Role,
  flag = modelFlags(context)[0],
): Promise<RoleModel> {
  const { options, host } = context;
  const { route, notices } = await models.route(role.kind, { flag, role });
  const answerTokens = {
    advisor: setLimits.advisorMaxTokens,
    specialist: board.specialistMaxTokens,
    head: board.headMaxTokens,
  }[role.kind];
  const isThorough = options.thorough && role.kind === "specialist";
  const limits = { ...setLimits, maxToolRounds: setLimits.maxToolRounds * (isThorough ? 2 : 1) };
  const fixed = { role, answerTokens, limits, isModelSet: route !== null };
  if (route) {
    const model = isThorough ? withMoreEffort(route.model, flag) : route.model;
    return { ...fixed, route: { ...route, model }, model, notices };
  }
  const missing = noModel(host.env);
  if (!options.dryRun) throw faultOf(missing);
  const model = models.parse(EXAMPLE_MODEL_REF);
  const notice = `No model is set, so the cost is at the prices of ${EXAMPLE_MODEL_REF}.`;
  const example = { model, origin: "example", fallback: null, namedFallback: false };
  return { ...fixed, route: example, model, notices: [...notices, notice, missing.fix] };
}

/** An effort that the user named with `--model` stays, and so does a model's that does not reason. */
function withMoreEffort(model: Model, flag: string | undefined): Model {
  const isRaised =
    (model.effort === "low" || model.effort === "medium") && !flag?.endsWith(`:${model.effort}`);
  return isRaised ? { ...model, effort: "high" } : model;
}

/** A turn before anything is sent. */
export function newTurn<Reply, Answer>(
  roleModel: RoleModel,
  plan: Pick<RoleTurn<Reply, Answer>, "requests" | "coverage" | "answerKey"> &
    Partial<RoleTurn<Reply, Answer>>,
): RoleTurn<Reply, Answer> {
  const nothingSent = { replies: [], calls: [], lookedUp: [], sent: false, error: null };
  const nothingReused = { reusedFrom: null, answer: null };
  return { ...roleModel, willVerify: false, ...nothingReused, ...nothingSent, ...plan };
}

export function toolsFor(
  { options }: RunContext,
  { lookups }: { lookups: Lookups | null },
  { role, limits, model }: RoleModel,
): ToolSpec[] {
  const mayLookUp =
    options.tools !== false && lookups && model.endpoint.tools && limits.maxToolRounds > 0;
  return mayLookUp ? role.tools.map((name) => TOOL_SPECS[name]) : [];
}

/** The models whose stored answers a turn may reuse. */
export function candidateModels({ options }: RunContext, { route }: RoleModel): Model[] {
  return options.fresh ? [] : [route.model, ...(route.fallback ? [route.fallback] : [])];
}

/** The fields of a turn that reuses an answer of `model`. */
export function reusedAnswer<T>(
  { role, route, notices }: RoleModel,
  model: Model,
  { recordId, answer }: { recordId: Clean; answer: T },
): Pick<RoleTurn<never, T>, "model" | "reusedFrom" | "answer" | "notices"> {
  const notice = `${role.id} reuses an answer of the fallback, ${model.ref}; --fresh asks ${route.model.ref}.`;
  const all = model === route.model ? notices : [...notices, notice];
  return { model, reusedFrom: recordId, answer, notices: all };
}

type ModelLimits = Pick<RoleModel, "answerTokens" | "limits">;

export function inputLimit(role: ModelLimits, model: Model): number {
  return Math.min(role.limits.maxInputTokens, (model.window ?? Infinity) - outputCap(role, model));
}

/** What makes two models the same for reusing an answer. */
export function modelKey({ ref, effort, endpoint }: Model): unknown[] {
  return [ref, effort, endpoint.baseUrl];
}

export function modelName({ redactor }: RunContext, role: RoleModel): Clean | null {
  return role.isModelSet ? redactor.text(role.model.ref) : null;
}

/** How a turn ended. It was refused if a limit stopped it before its first call. */
export function seatOf(context: RunContext, turn: RoleTurn): Seat {
  const { role, error, calls, answer } = turn;
  const failure = error && (calls.length > 0 || EXIT_CODES[error.code] > 3 ? "failed" : "refused");
  const reusedFrom = calls.length === 0 ? turn.reusedFrom : null;
  const opinion = role.kind === "specialist" ? (answer as Partial<Seat> | null) : null;
  return {
    role: role.id,
    model: modelName(context, turn),
    status: failure ?? (reusedFrom ? "reused" : "answered"),
    reusedFrom,
    error,
    summary: opinion?.summary ?? null,
    recommendation: opinion?.recommendation ?? null,
    confidence: opinion?.confidence ?? null,
  };
}

const BEST_TO_WORST: CoverageState[] = ["unchanged", "whole", "summarized", "partial", "omitted"];

/** Reports each source's worst coverage across roles, and the secrets that were redacted. */
export function describeCoverage(
  { redactor, question }: RunContext,
  covered: Source[],
  alsoSent: Source[] = [],
): Pick<Result, "coverage" | "redactions"> {
  const worst = new Map<string, Source>();
  const rank = ({ state }: Source): number => BEST_TO_WORST.indexOf(state);
  for (const source of covered) {
    const key = JSON.stringify([source.kind, source.name, source.note]);
    const other = worst.get(key);
    if (!other || rank(source) > rank(other)) worst.set(key, source);
  }
  const sources = [...worst.values()];
  const isQuestionListed = sources.some(({ name }) => name === "question");
  const asked = {
    name: text`question`,
    hits: isQuestionListed ? [] : redactor.scan(question).hits,
  };
  const redactions = [asked, ...sources, ...alsoSent].flatMap(({ name, hits }) =>
    hits.map(
      ({ rule, line, digest }) =>
        [`${name} ${line} ${digest}`, { rule, source: name, line }] as const,
    ),
  );
  return {
    coverage: sources.map(({ name, state, reason, code }) => ({
      source: name,
      state,
      reason,
      ...(code && { code }),
    })),
    redactions: [...new Map(redactions).values()],
  };
}

/** What the turns' models get: the sources under review, and all that is sent with them. */
export function describeEvidence(
  context: RunContext,
  turns: RoleTurn[],
): Pick<Result, "coverage" | "redactions"> {
  const covered = turns.flatMap((turn) => turn.coverage);
  const others = turns.flatMap(({ requests, lookedUp }) => [
    ...requests.flatMap(({ sources }) => sources),
    ...lookedUp,
  ]);
  return describeCoverage(context, covered, others);
}

/** What all the finished turns of a run add to its result. */
export function describeTurns(context: RunContext, turns: RoleTurn[]): ResultPart {
  return {
    ...describeEvidence(context, turns),
    seats: turns.map((turn) => seatOf(context, turn)),
    calls: turns.flatMap((turn) => turn.calls),
    notices: turns.flatMap((turn) => turn.notices),
    sent: turns.some((turn) => turn.sent),
    error: firstError(turns.map((turn) => turn.error)),
  };
}

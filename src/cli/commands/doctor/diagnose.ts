import { existsSync } from "node:fs";
import { noModel, subscriptionOffer } from "../../../config/models/route.js";
import { userPaths } from "../../../config/paths.js";
import type { Roster } from "../../../config/roles/roster.js";
import { type Problem, problemOf } from "../../../core/fault.js";
import type { Env, Host } from "../../../core/host.js";
import { type Model, SLOTS, type Slot } from "../../../core/model.js";
import type { LoadedSettings, Role } from "../../../core/settings.js";
import { formatCount } from "../../../core/wording.js";
import { type Repository, whyNoRepository } from "../../../git/repository.js";
import { checkGitHooks } from "../../../install/hook-status.js";
import { checkIntegrity } from "../../../ledger/damage.js";
import { probeModel, proxyRoute } from "../../../providers/discover.js";
import { Keys } from "../../../providers/keys.js";
import type { Diagnosis } from "../../../render/reports/doctor.js";
import { modelMap } from "../../../workspace/settings.js";
import { type CliContext, withBoard } from "../../command.js";
import { openProjectConfig } from "../../project-config.js";

const NOT_CHECKED = "not checked until the settings are fixed";

export async function diagnose(context: CliContext): Promise<Diagnosis[]> {
  const config = await openProjectConfig(context);
  const settings = config.settings();
  const roster = config.roster();
  const [settingsRows, roleRows, gitRows, ledgerRows, modelRows] = await Promise.all([
    attempt("settings", async () => checkSettings(await settings, context)),
    attempt("roles", async () => checkRoles(await roster)),
    attempt("git", () => checkGit(config.repository, context)),
    attempt("ledger", () => checkLedger(context)),
    settings.then(
      async (loaded) => checkModels(loaded, await roster.catch(() => null), context.env),
      () => [note("models", NOT_CHECKED)],
    ),
  ]);
  // Opening the ledger loads the settings, whose errors are already reported.
  const ledger = ledgerRows.map((each) =>
    each.code === "bad_config" ? note("ledger", NOT_CHECKED) : each,
  );
  return [...settingsRows, ...roleRows, ...gitRows, ...ledger, ...modelRows];
}

function checkSettings({ settings, notices }: LoadedSettings, { env }: Host): Diagnosis[] {
  const { settingsFile } = userPaths(env);
  const source = existsSync(settingsFile)
    ? settingsFile
    : `the defaults; there is no ${settingsFile}`;
  const rows = [ok("settings", source)];
  if (settings.board.specialists === "off")
    rows.push(note("settings", "board.specialists is off: reviews are refused"));
  return [...rows, ...notices.map((notice) => note("settings", notice))];
}

function checkRoles({ roles, notices }: Roster): Diagnosis[] {
  const enabled = roles.filter((role) => role.enabled).length;
  const disabled = enabled < roles.length ? `, and ${roles.length - enabled} disabled` : "";
  return [
    ok("roles", formatCount(enabled, "specialist") + disabled),
    ...notices.map((notice) => note("roles", notice)),
  ];
}

async function checkGit(repository: Repository | null, host: Host): Promise<Diagnosis[]> {
  if (repository) return [ok("git", repository.root), ...(await checkGitHooks(repository))];
  const fix = "To review changes, run advisor in a repository. Other evidence works anywhere.";
  return [note("git", await whyNoRepository(host), fix)];
}

async function checkLedger(host: Host): Promise<Diagnosis[]> {
  checkIntegrity(userPaths(host.env).ledgerFile);
  const { today, limits } = await withBoard(host, (board) => board.status());
  const rows = [ok("ledger", userPaths(host.env).ledgerFile)];
  const spent = { maxCallsPerDay: today.calls, maxUsdPerDay: today.usd };
  for (const key of ["maxCallsPerDay", "maxUsdPerDay"] as const) {
    if (spent[key] < limits[key]) continue;
    const fix = `Wait for tomorrow, or run \`advisor settings set limits.${key} VALUE\`.`;
    rows.push(note("ledger", `today has reached limits.${key} (${limits[key]})`, fix));
  }
  return rows;
}

/** Probes the models of the slots and roles, and their fallbacks, once each. */
async function checkModels(
  loaded: LoadedSettings,
  roster: Roster | null,
  env: Env,
): Promise<Diagnosis[]> {
  const map = modelMap(loaded, env);
  const keys = new Keys();
  const probes = new Map<string, { model: Model; error: Promise<Problem | null> }>();
  const probeOnce = (model: Model): Promise<Problem | null> => {
    const entry = probes.get(model.ref) ?? { model, error: probeNamedModel(model, env, keys) };
    probes.set(model.ref, entry);
    return entry.error;
  };

  const check = async (name: string, slot: Slot, role?: Role): Promise<Diagnosis[]> => {
    const { route, notices } = await map.route(slot, { role });
    if (!route) return name === slot ? [problem(name, noModel(env))] : [];
    const { model, fallback, origin, namedFallback } = route;
    const [error, fallbackError] = await Promise.all([
      probeOnce(model),
      fallback && probeOnce(fallback),
    ]);
    const fallbackText = fallback && !fallbackError ? `, fallback ${fallback.ref}` : "";
    const rows = [
      error ? problem(name, error) : ok(name, `${model.ref} (${origin})${fallbackText}`),
    ];
    if (fallbackError && namedFallback) rows.push(problem("fallback", fallbackError));
    // The user did not choose the built-in fallback, so its failure is at most a note.
    else if (fallbackError && !error)
      rows.push(note("fallback", fallbackError.message, fallbackError.fix));
    return [...rows, ...notices.map((notice) => note(name, notice))];
  };

  const rolesWithModel = (roster?.roles ?? []).filter(
    (role) => role.enabled && role.model && role.origin !== "shipped",
  );
  const seats = await Promise.all([
    ...SLOTS.map((slot) =>
      attempt(slot, () => check(slot, slot, slot === "specialist" ? undefined : roster?.[slot])),
    ),
    ...rolesWithModel.map((role) =>
      attempt(`role ${role.id}`, () => check(`role ${role.id}`, "specialist", role)),
    ),
  ]);
  const models = [...probes.values()].map(({ model }) => model);
  const usesOnlyServers = models.length > 0 && models.every(({ endpoint }) => !endpoint.program);
  const offer = usesOnlyServers && subscriptionOffer(env);
  return mergeEqualRows([
    ...seats.flat(),
    ...models.map((model) => describeRoute(model, env)),
    ...models.flatMap(checkPrice),
    ...(offer
      ? [note("subscription", "a coding agent on this machine can answer too", offer)]
      : []),
  ]);
}

async function probeNamedModel(model: Model, env: Env, keys: Keys): Promise<Problem | null> {
  const error = await probeModel(model, env, keys);
  if (!error || error.message.includes(model.ref)) return error;
  return { ...error, message: `${model.ref}: ${error.message}` };
}

function describeRoute({ endpoint }: Model, env: Env): Diagnosis {
  if (endpoint.program)
    return ok("route", `${endpoint.provider} is a program; only a call shows if it is signed in`);
  const proxy = proxyRoute(endpoint, env);
  const path = proxy ? `through the proxy ${proxy}` : "direct";
  return ok("route", `${endpoint.provider} at ${endpoint.baseUrl}, ${path}`);
}

function checkPrice({ ref, price, highestPrice, endpoint }: Model): Diagnosis[] {
  if (price || endpoint.program) return [];
  const effect = highestPrice
    ? "the ceilings count it at its provider's highest price"
    : "only the call and token limits apply to it";
  const message = `the price of ${ref} is unknown, so ${effect}`;
  const command = `advisor settings set prices.${ref} '{input: 2, output: 10}'`;
  return [note("price", message, `Run \`${command}\` with its prices.`)];
}

function mergeEqualRows(all: Diagnosis[]): Diagnosis[] {
  const rows = new Map<string, Diagnosis>();
  for (const each of all) {
    const key = `${each.message}\n${each.fix}`;
    const names = new Set([...(rows.get(key)?.name.split(", ") ?? []), each.name]);
    rows.set(key, { ...each, name: [...names].join(", ") });
  }
  return [...rows.values()];
}

function ok(name: string, message: string): Diagnosis {
  return { name, status: "ok", message, fix: null, code: null };
}

function note(name: string, message: string, fix: string | null = null): Diagnosis {
  return { name, status: "note", message, fix, code: null };
}

function problem(name: string, { message, fix, code }: Problem): Diagnosis {
  return { name, status: "problem", message, fix, code };
}

/** Turns a thrown error into a row, so that one broken part does not hide the others. */
function attempt(name: string, check: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  return check().catch((error: unknown) => [problem(name, problemOf(error))]);
}

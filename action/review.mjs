// The action's one step: a single paid review, then every report from its record in the ledger.
import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { basesOf, fetchBase, fetchRange } from "./base.mjs";
import { cacheKey, packLedger, unpackLedger } from "./cache.mjs";
import { adviceFor, intentOf } from "./events.mjs";
import { newHome } from "./home.mjs";

const BIN = fileURLToPath(new URL("../dist/advisor.cjs", import.meta.url));
const SEVERITIES = ["nit", "concern", "blocker"];
const INCONCLUSIVE = 4;
const { env } = process;
/** The file that action.yml restores and saves. */
const CACHE_FILE = join(env.RUNNER_TEMP, "advisor-ledger");

/** @param {string} name @returns {string} */
const input = (name) => env[`INPUT_${name}`]?.trim() ?? "";

/** @param {string} name @param {string} value */
const output = (name, value) => appendFileSync(env.GITHUB_OUTPUT, `${name}=${value}\n`);

/** @param {string[]} args @returns {string} What advisor printed. */
function advisor(...args) {
  const keys = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"]
    .filter(input)
    .map((name) => [name, input(name)]);
  const options = {
    env: { ...env, ...Object.fromEntries(keys) },
    stdio: ["ignore", "pipe", "inherit"],
  };
  return spawnSync(process.execPath, [BIN, ...args], {
    ...options,
    encoding: "utf8",
    maxBuffer: Infinity,
  }).stdout;
}

/** Says one line in the log and in the summary. @param {"error" | "warning"} level @param {string} message */
function announce(level, message) {
  const line = message.replace(/[\p{C}\s`]+/gu, " ").replaceAll("##[", "##\\[");
  console.log(`::${level} title=advisor::${line.replaceAll("%", "%25")}`);
  appendFileSync(env.GITHUB_STEP_SUMMARY, `\`\`\`text\n${line}\n\`\`\`\n\n`);
}

/** @param {object} event @returns {string} */
function findBase(event) {
  const refs = input("BASE") ? [input("BASE")] : basesOf(event);
  for (const ref of refs) {
    const commit = fetchBase(ref);
    if (commit) return commit;
  }
  const cause =
    refs.length > 0 ? `The base ${refs[0]} cannot be fetched.` : "This event names no base.";
  throw new Error(
    `${cause} Run actions/checkout first, with fetch-depth: 0, or set the base input.`,
  );
}

/**
 * Only this event has a cache that no other pull request can read.
 * @returns {Buffer | null} The key to save the ledger with, or null if it is not cached.
 */
function useCachedLedger() {
  if (env.GITHUB_EVENT_NAME !== "pull_request" || input("CACHE").toLowerCase() !== "true")
    return null;
  const key = cacheKey(env);
  if (!key) {
    console.log("The ledger is not cached, because the step has no API key and no cache-secret.");
    return null;
  }
  // Settings that cannot be read name no file. The review then reports them.
  const { file } = JSON.parse(advisor("settings", "--json"));
  if (!file) return null;
  env.ADVISOR_HOME = newHome(env.RUNNER_TEMP, dirname(file));
  if (existsSync(CACHE_FILE) && !unpackLedger(env.ADVISOR_HOME, CACHE_FILE, key))
    announce("warning", "The cached ledger is ignored: it was not saved with this step's secrets.");
  return key;
}

/** @param {object} event @param {string} failOn @returns {object} The result. */
function review(event, failOn) {
  const base = findBase(event);
  // This event checks out the base branch.
  const isTarget = env.GITHUB_EVENT_NAME === "pull_request_target";
  const roles = input("ROLES").match(/[^\s,]+/g) ?? [];
  const options = [
    isTarget ? `--commit=${fetchRange(event.pull_request, base)}` : `--base=${base}`,
    `--fail-on=${failOn}`,
    ...roles.map((role) => `--role=${role}`),
  ];
  if (intentOf(event)) options.push(`--intent=${intentOf(event)}`);
  if (input("MODEL")) options.push(`--model=${input("MODEL")}`);
  if (input("SPLIT").toLowerCase() === "true") options.push("--split");
  if (input("TASK")) options.push("--", input("TASK"));
  const result = JSON.parse(advisor("review", "--json", ...options));
  if (!result.id) throw new Error(`${result.error.message} ${result.error.fix}`);
  return result;
}

/**
 * Says what the label waived, and gives the exit code. `--fail-on never` is in doubt only about an unverified
 * blocker, so a lower `fail-on` is held here.
 * @param {object} result @param {string} label @param {string} failOn @returns {number}
 */
function override(result, label, failOn) {
  const gated = SEVERITIES.slice(SEVERITIES.indexOf(failOn));
  const failing = result.findings.filter(
    ({ state, severity }) => state !== "dismissed" && gated.includes(severity),
  );
  const exitCode =
    result.exitCode || (failing.every(({ verified }) => verified) ? 0 : INCONCLUSIVE);
  const ids = failing.map(({ id }) => id).join(", ");
  if (exitCode !== 0)
    announce("error", `The label "${label}" does not override a failed or inconclusive review.`);
  else if (ids)
    announce("warning", `Overridden by the label "${label}": the job passes in spite of ${ids}.`);
  return exitCode;
}

/** An incomplete review gives no SARIF, because uploading it would close the alerts that it failed to repeat. */
function publish(result, event) {
  const show = (format) => advisor("show", result.id, "--format", format);
  const advice = result.status === "refused" && adviceFor(result.error, event, env);
  if (advice) {
    const [cause] = result.error.message.split("\n");
    announce("error", `The change was not reviewed (${result.error.code}). ${cause} ${advice}`);
  }
  if (!advice || result.findings.length > 0 || result.error.code === "input_too_large") {
    process.stdout.write(show("github"));
    appendFileSync(env.GITHUB_STEP_SUMMARY, show("markdown"));
  }

  const folder = mkdtempSync(join(env.RUNNER_TEMP, "advisor-"));
  const save = (name, file, content) => {
    writeFileSync(join(folder, file), content);
    output(name, join(folder, file));
  };
  output("verdict", result.verdict);
  save("result-file", "result.json", JSON.stringify(result));
  save("rdjson-file", "advisor.rdjson", show("rdjson"));
  if (result.status === "answered" && result.verdict !== "inconclusive")
    save("sarif-file", "advisor.sarif", show("sarif"));
}

try {
  const event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8"));
  const failOn = input("FAIL_ON").toLowerCase() || "blocker";
  const label = input("OVERRIDE_LABEL");
  const labels = event.pull_request?.labels?.map(({ name }) => name.toLowerCase()) ?? [];
  const overridden = labels.includes(label.toLowerCase()) && SEVERITIES.includes(failOn);
  const key = useCachedLedger();
  const result = review(event, overridden ? "never" : failOn);
  process.exitCode = overridden ? override(result, label, failOn) : result.exitCode;
  publish(result, event);
  if (key) {
    packLedger(env.ADVISOR_HOME, CACHE_FILE, key);
    rmSync(env.ADVISOR_HOME, { recursive: true });
    output("record", result.id);
  }
} catch (error) {
  announce("error", `The change was not reviewed. ${error.message}`);
  process.exitCode = INCONCLUSIVE;
}

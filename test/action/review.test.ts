import { execFile, execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { folder, project } from "../support/project.js";
import { served } from "../support/served.js";
import { moduleText } from "../support/shop.js";

const action = parse(readFileSync("action.yml", "utf8"));
const step = action.runs.steps.find(({ id }) => id === "review");

const claim = {
  severity: "blocker",
  title: "Refunds are unbounded",
  source: "pay.js",
  line: 1,
  why: "No check.",
  fix: "Check it.",
};
const reply = (...findings) => ({
  json: {
    findings,
    resolved: [],
    summary: "Read it.",
    recommendation: "See above.",
    confidence: "high",
  },
});
const BLOCKER = reply({ ...claim, quote: "send(amount)" });
const pullRequest = (...labels) => ({
  pull_request: { base: { ref: "main" }, labels: labels.map((name) => ({ name })) },
});

/** A repository whose `main` moved on after a branch of two commits left it, and a shallow checkout of their merge. */
function checkout(ref = "refs/pull/1/merge", cart = "export const cart = [];\n") {
  const origin = project();
  const first = origin.git("rev-parse", "HEAD");
  origin.git("checkout", "-qb", "topic");
  const before = origin.commit({ "cart.js": cart });
  origin.commit({ "pay.js": "export const refund = (amount) => send(amount);\n" });
  origin.git("checkout", "-q", "main");
  const main = origin.commit({ "other.js": "export const other = 1;\n" });
  origin.git("checkout", "-q", "--detach");
  origin.git("merge", "-q", "--no-edit", "topic");
  origin.git("update-ref", "refs/pull/1/merge", "HEAD");

  const job = folder();
  job.git("init", "-q");
  job.git("remote", "add", "origin", pathToFileURL(origin.cwd).href);
  job.git("fetch", "-q", "--depth=1", "origin", ref);
  job.git("checkout", "-q", "FETCH_HEAD");
  return { ...job, origin, commits: { first, before, main } };
}

/** Runs the action's review step as a runner would, with its own mapping from inputs to variables. */
async function runAction(job, event, answer, inputs = {}, name = "") {
  const server = job.server ?? (await served([answer]));
  const earlier = server.requests.length;
  const { ANTHROPIC_API_KEY, ...provider } = server.env("messages");
  const given = { "anthropic-api-key": `${ANTHROPIC_API_KEY}-of-this-step`, ...inputs };
  const fill = (value) =>
    value.replace(
      /\$\{\{ inputs\.(\S+) }}/,
      (_all, name) => given[name] ?? action.inputs[name].default ?? "",
    );
  job.write({ event: JSON.stringify(event), summary: "", output: "" }, job.home);
  const env = {
    ...job.env,
    ...provider,
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
    GITHUB_EVENT_NAME: name,
    GITHUB_ACTION_PATH: resolve("."),
    GITHUB_EVENT_PATH: join(job.home, "event"),
    GITHUB_STEP_SUMMARY: join(job.home, "summary"),
    GITHUB_OUTPUT: join(job.home, "output"),
    RUNNER_TEMP: job.home,
  };
  const ended = await new Promise((done) => {
    execFile("bash", ["-ec", step.run], { cwd: job.cwd, env }, (error, log) =>
      done({ code: error?.code ?? 0, log }),
    );
  });
  const outputs = Object.fromEntries(
    job
      .read("output", job.home)
      .split("\n")
      .map((line) => line.split("=")),
  );
  const reviewed = server.requests[0]?.text.match(/(?<=^## )\w+\.js/gm);
  return {
    ...ended,
    outputs,
    reviewed,
    summary: job.read("summary", job.home),
    requests: server.requests.slice(earlier),
  };
}

test("no expression is ever part of a shell command", () => {
  for (const { run = "" } of action.runs.steps) expect(run).not.toContain("${{");
});

test("a blocker fails the job, and one paid call gives the annotation, the summary and SARIF", async () => {
  const ran = await runAction(checkout(), pullRequest(), BLOCKER);
  expect(ran).toMatchObject({
    code: 1,
    reviewed: ["cart.js", "pay.js"],
    outputs: { verdict: "blocker" },
  });
  expect(ran.requests).toHaveLength(1);
  expect(ran.log).toMatch(/^::error file=pay\.js,line=1,/m);
  expect(ran.summary).toContain("blocker: Refunds are unbounded");
  expect(JSON.parse(readFileSync(ran.outputs["sarif-file"], "utf8")).runs[0].results).toHaveLength(
    1,
  );
});

test.each([
  ["a push", ({ before }) => ({ before }), ["pay.js"]],
  ["a new branch", () => ({ before: "0".repeat(40) }), ["cart.js", "pay.js"]],
  ["a forced push", () => ({ before: "1".repeat(40) }), ["cart.js", "pay.js"]],
  ["a merge queue", ({ first }) => ({ merge_group: { base_sha: first } }), ["cart.js", "pay.js"]],
])("%s is reviewed from its own base", async (_name, eventOf, reviewed) => {
  const job = checkout("topic");
  const event = { ...eventOf(job.commits), repository: { default_branch: "main" } };
  expect(await runAction(job, event, reply())).toMatchObject({ code: 0, reviewed });
});

test("inputs stay data", async () => {
  const task = '--fail-on never $(touch owned) "; touch owned';
  const job = checkout();
  const ran = await runAction(job, {}, BLOCKER, { task, base: "origin/main" });
  expect(ran.code).toBe(1);
  expect(ran.requests[0].text).toContain(task);
  expect(job.git("status", "--porcelain")).toBe("");
});

test("the label overrides a blocker, and the report says so", async () => {
  const ran = await runAction(checkout(), pullRequest("bug", "advisor-override"), BLOCKER);
  expect(ran.code).toBe(0);
  expect(ran.log).toMatch(/^::warning .*Overridden by the label "advisor-override"/m);
  expect(ran.summary).toMatch(/Overridden by the label[\s\S]*Refunds are unbounded/);
});

test.each([
  ["an unverified blocker", reply({ ...claim, quote: "not in the code" }), {}],
  [
    "an unverified concern that would fail",
    reply({ ...claim, severity: "concern", quote: "not there" }),
    { "fail-on": "concern" },
  ],
  ["a cut reply", { ...BLOCKER, stop: "length" }, {}],
])("the label does not override %s", async (_name, answer, inputs) => {
  const ran = await runAction(checkout(), pullRequest("advisor-override"), answer, inputs);
  expect(ran.code).toBe(4);
  expect(ran.summary).toContain("does not override");
});

test.each([
  ["no key", { "anthropic-api-key": "" }, "no_model"],
  ["a base that is not there", { base: "gone" }, "gone cannot be fetched"],
  ["a mistyped level", { "fail-on": "blokker" }, "--fail-on"],
])("%s fails the job with its cause, and gives no SARIF", async (_name, inputs, cause) => {
  const ran = await runAction(checkout(), pullRequest(), reply(), inputs);
  expect(ran.code).toBeGreaterThan(1);
  expect(ran.log).toMatch(new RegExp(`^::error .*${cause}`, "m"));
  expect(ran.requests).toEqual([]);
  expect(ran.outputs["sarif-file"]).toBeUndefined();
});

test("the pull request's title and text are sent as text, however long", async () => {
  const event = pullRequest();
  const title = "--fail-on=never $(touch owned)";
  Object.assign(event.pull_request, {
    title,
    body: `Why:\0 refunds\r\n${"more words\n".repeat(15_000)}`,
  });
  const job = checkout();
  const ran = await runAction(job, event, BLOCKER);
  expect(ran.code).toBe(1);
  expect(ran.requests[0].text).toContain(title);
  expect(ran.requests[0].text).toContain("Why: refunds");
  expect(job.git("status", "--porcelain")).toBe("");
});

test("with the cached ledger, a new label is free and a push pays for what changed", async () => {
  const large = checkout(undefined, moduleText("cart", 300));
  const job = { ...large, server: await served([BLOCKER, reply()]) };
  const again = (...labels) => runAction(job, pullRequest(...labels), null, {}, "pull_request");
  job.settings("board: { specialistMaxTokens: 777 }\n");
  const first = await again();
  expect(first.requests[0].text).toContain("777 tokens");
  expect(first.outputs.record).toMatch(/^[0-9a-f]+$/);
  expect(job.read("advisor-ledger", job.home)).not.toMatch(/SQLite|send\(amount|specialistMax/);
  expect(await again("bug")).toMatchObject({ code: 1, requests: [] });

  job.origin.git("checkout", "-q", "topic");
  job.origin.commit({ "tax.js": "export const vat = 0.19;\n" });
  job.origin.git("checkout", "-q", "--detach", "main");
  job.origin.git("merge", "-q", "--no-edit", "topic");
  job.git("fetch", "-q", "origin", "HEAD");
  job.git("checkout", "-q", "FETCH_HEAD");
  const pushed = await again();
  expect(pushed.code).toBe(1);
  expect(pushed.requests[0].text).toContain("vat = 0.19");
  expect(pushed.requests[0].text).not.toContain("prices.cart");
});

test.each([
  ["another key", { "anthropic-api-key": "the-key-of-some-other-job" }, () => {}],
  ["no cache-secret", { "cache-secret": "" }, () => {}],
  ["a changed byte", {}, (bytes) => bytes.writeUInt8(bytes[99] ^ 1, 99)],
])("a cached pass with %s is not reused", async (_name, inputs, change) => {
  const job = { ...checkout(), server: await served([reply(), BLOCKER]) };
  const own = { "cache-secret": "only-the-review-step-has-this" };
  const first = await runAction(job, pullRequest(), null, { ...own, ...inputs }, "pull_request");
  expect(first.code).toBe(0);
  const bytes = readFileSync(join(job.home, "advisor-ledger"));
  change(bytes);
  job.write({ "advisor-ledger": bytes }, job.home);
  const ran = await runAction(job, pullRequest(), null, own, "pull_request");
  expect(ran).toMatchObject({ code: 1, log: expect.stringContaining("ledger is ignored") });
});

test("a key that could be guessed protects no cache, so none is kept", async () => {
  const inputs = { "anthropic-api-key": "unused" };
  const ran = await runAction(checkout(), pullRequest(), reply(), inputs, "pull_request");
  expect([ran.code, ran.outputs.record]).toEqual([0, undefined]);
});

test.runIf(process.platform === "linux")("restoring the cache writes only the one file", () => {
  const { cwd, home, env, write, read } = folder({ "other.txt": "other" });
  write({ "advisor-ledger": "saved" }, home);
  symlinkSync("other.txt", join(cwd, "link"));
  const paths = [join(cwd, "other.txt"), join(cwd, "link"), join(home, "advisor-ledger")];
  execFileSync("tar", ["-Pcf", "cache.tar", ...paths], { cwd, env });
  for (const path of paths) rmSync(path);
  const restore = action.runs.steps.find(({ uses }) => uses?.includes("cache/restore"));
  // These are the arguments that actions/cache gives.
  execFileSync("tar", ["-xf", "cache.tar", "-P", "-C", cwd], {
    cwd,
    env: { ...env, ...restore.env, RUNNER_TEMP: home },
  });
  expect(readdirSync(cwd)).toEqual(["cache.tar"]);
  expect(read("advisor-ledger", home)).toBe("saved");
});

test("pull_request_target reviews the pull request without checking it out", async () => {
  const job = checkout("main");
  const event = pullRequest();
  event.pull_request.head = { sha: job.origin.git("rev-parse", "topic") };
  const ran = await runAction(job, event, BLOCKER, {}, "pull_request_target");
  expect(ran).toMatchObject({ code: 1, reviewed: ["cart.js", "pay.js"] });
  expect(ran.outputs.record).toBeUndefined();
  expect(job.git("rev-parse", "HEAD")).toBe(job.commits.main);
});

test("a fork is told why it has no key", async () => {
  const event = pullRequest();
  event.pull_request.head = { repo: { full_name: "other/shop" } };
  const ran = await runAction(
    checkout(),
    event,
    reply(),
    { "anthropic-api-key": "" },
    "pull_request",
  );
  expect(ran.code).toBe(3);
  expect(ran.log).toMatch(/^::error .*from a fork gets no secrets/m);
  expect(ran.log + ran.summary).not.toContain("advisor model");
});

test.each([
  ["workflow_dispatch", {}, "manual run"],
  ["push", { ref: "refs/tags/v1", before: "0".repeat(40) }, "previous tag"],
  ["schedule", {}, "schedule event"],
])("%s with no change says what to set", async (name, rest, advice) => {
  const event = { ...rest, repository: { default_branch: "main" } };
  const ran = await runAction(checkout("main"), event, reply(), {}, name);
  expect(ran.code).toBe(3);
  expect(ran.summary).toContain(advice);
  expect(ran.log + ran.summary).not.toContain("--commit");
});

import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Env } from "../../core/host.js";
import type { ModelReply, ModelRequest } from "../../core/model.js";
import { DEFAULT_MODEL_ID, type ProviderProgram } from "../../core/programs.js";
import { excerpt, Failure } from "../failure.js";
import { requireNormalEnd } from "../outcome.js";
import { type Program, type ProgramResult, runProgram } from "../run-program.js";
import { reasoningFilter, withoutReasoning } from "../think-tags.js";
import { programEnv } from "./environment.js";
import { notStarted, programFailure, runItYourself } from "./failures.js";
import type { Launch } from "./preset.js";
import { presetOf } from "./presets.js";
import { ProgramReply } from "./program-reply.js";

const SYSTEM_PROMPT =
  "The user's message holds your instructions and all the evidence. " +
  "You have no tools and cannot look anything up. Answer in one message.";

/** The most that a preset's query may print. */
const MAX_QUERY_BYTES = 32 * 2 ** 20;
/** What a POSIX shell exits with if it cannot run a program, or cannot find it. */
const SHELL_NOT_STARTED = [126, 127];

/** A program has no field for a schema, so it gets the schema as text. */
function requestText({ prompt, schema }: ModelRequest): string {
  const shape =
    schema &&
    "You cannot look anything up. Reply with one JSON object and nothing else. " +
      `It must follow this JSON Schema:\n${JSON.stringify(schema.schema)}`;
  return `${[prompt.system, prompt.shared, prompt.brief, shape].filter(Boolean).join("\n\n")}\n`;
}

/** The end of what a program printed, where the cause of a failure usually is. */
function lastLines(text: string): string {
  const lines = text.split("\n").filter((line) => !/^(\s+at |WARNING: |\s*$)/.test(line));
  return lines.slice(-3).join("\n");
}

/** Throws unless the program ended by itself with exit code 0. */
function requireSuccess(request: ModelRequest, result: ProgramResult, stdout: string): void {
  const { model, timeoutSeconds } = request;
  const { end, code, stderr } = result;
  const detail = lastLines(stderr) || lastLines(stdout);
  if (end === "interrupted")
    throw new Failure("interrupted", `The call to ${model.ref} was interrupted.`, "Run it again.");
  if (end === "not-started") throw notStarted(model, detail);
  // The rest of a script may have run, so this still counts as a call.
  if (SHELL_NOT_STARTED.includes(code ?? 0)) throw notStarted(model, detail, "accepted");
  if (end === "timeout") {
    const last = detail && ` (it last printed: ${excerpt(detail)})`;
    const message = `${model.ref} did not finish within ${timeoutSeconds} s, and was stopped${last}.`;
    const fix =
      "Run the program yourself to see if it waits for a sign-in or for the network, " +
      "or raise limits.timeoutSeconds.";
    throw new Failure("timeout", message, fix);
  }
  if (end !== "exited" || code !== 0) {
    const cause = code === null ? "was killed" : `failed with exit code ${code}`;
    throw programFailure(model, detail, cause);
  }
}

/** Runs the program in an empty folder inside `folder`, and passes its output to `output`. */
async function runIn(
  folder: string,
  request: ModelRequest,
  program: ProviderProgram,
  userEnv: Env,
  output: ProgramReply,
): Promise<void> {
  const { model, signal } = request;
  const preset = presetOf(model);
  const deadline = performance.now() + request.timeoutSeconds * 1000;
  const cwd = join(folder, "work");
  await mkdir(cwd);
  const env = programEnv(program, model.endpoint.apiKeyEnv, userEnv);
  const withModel = (word: string): string => word.replaceAll("{model}", () => model.id);
  const start = (launch: Launch, rest: Partial<Program> = {}): Promise<ProgramResult> =>
    runProgram({
      command:
        typeof program.command === "string"
          ? withModel(program.command)
          : [...program.command.map(withModel), ...launch.args],
      cwd,
      env: { ...env, ...launch.env },
      seconds: (deadline - performance.now()) / 1000,
      maxBytes: MAX_QUERY_BYTES,
      signal,
      ...rest,
    });

  const systemFile = join(folder, "system.md");
  await writeFile(systemFile, SYSTEM_PROMPT);
  const launch = await preset?.prepare({
    modelId: model.id === DEFAULT_MODEL_ID ? null : model.id,
    effort: model.effort,
    env: userEnv,
    folder,
    systemFile,
    query: async (query) => {
      const result = await start(query);
      requireSuccess(request, result, "");
      return result.stdout;
    },
  });

  const stopper = new AbortController();
  const result = await start(launch ?? { args: [] }, {
    input: requestText(request),
    signal: AbortSignal.any([signal, stopper.signal]),
    onOutput: (piece) => {
      try {
        if (!stopper.signal.aborted) output.add(piece);
      } catch (failure) {
        stopper.abort(failure);
      }
    },
  });
  stopper.signal.throwIfAborted();
  if (result.end === "exited") output.finish();
  requireSuccess(request, result, preset ? output.other : output.reply.text);

  output.reply.stop &&= (await preset?.savedStop?.(folder)) ?? output.reply.stop;
  const { stop, text } = output.reply;
  const isEmpty = withoutReasoning(text).trim() === "";
  if (stop === null || isEmpty) {
    const detail = excerpt(lastLines(output.other) || lastLines(result.stderr));
    const cause = isEmpty ? "printed no reply" : "ended before its reply was complete";
    const message = `${model.ref} ${cause}${detail && ` (${detail})`}.`;
    throw new Failure(isEmpty ? "empty_response" : "truncated", message, runItYourself(model));
  }
}

/** Anything but a failed call or a failed file operation is a bug, and is thrown again. */
function asFailure({ model }: ModelRequest, thrown: unknown): Failure {
  if (thrown instanceof Failure) return thrown;
  if (!(thrown instanceof Error && "syscall" in thrown)) throw thrown;
  const message = `The folder for ${model.ref} could not be set up (${thrown.message}).`;
  const fix = "Set TMPDIR (TEMP on Windows) to a writable folder on the drive of your home folder.";
  return new Failure("model_unavailable", message, fix, "unsent", "any");
}

/** Gives one request to a program. Its failures are returned, never thrown. */
export async function callProgram(
  request: ModelRequest,
  program: ProviderProgram,
  env: Env,
): Promise<ModelReply> {
  let streamed = false;
  const onText = reasoningFilter((piece) => {
    streamed = true;
    request.onText(piece);
  });
  const output = new ProgramReply({ ...request, onText }, presetOf(request.model));
  const received = () => {
    const { text, usage, answeredBy } = output.reply;
    return { text: withoutReasoning(text).trim(), usage, answeredBy };
  };
  // Other requests have no cache to wait for.
  request.onStart();
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(tmpdir(), "advisor-program-"));
    await runIn(folder, request, program, env, output);
    const answer = received();
    requireNormalEnd(request, { ...output.reply, text: answer.text });
    if (!streamed) request.onText(answer.text);
    return { ok: true, ...answer, toolCalls: [], replay: null };
  } catch (thrown) {
    const { code, message, fix, fallback, reached } = asFailure(request, thrown);
    const error = { code, message, fix };
    return { ok: false, ...received(), error, reached, fallback: streamed ? "never" : fallback };
  } finally {
    // A folder that cannot be deleted must not cost the user the answer.
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

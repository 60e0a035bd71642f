import { basename, resolve } from "node:path";
import type { Clean, Redactor } from "../core/clean.js";
import type { Source, TranscriptMark } from "../core/evidence.js";
import { Fault, messageOf } from "../core/fault.js";
import { atLeast, type Severity } from "../core/finding.js";
import type { Host } from "../core/host.js";
import { copyString } from "../core/remember.js";
import { comparableText } from "../findings/filler.js";
import { BoundedMap } from "./bounded-map.js";
import { DigestCollector } from "./digest/collector.js";
import { EventsSince, MarkWriter } from "./digest/new-events.js";
import type { FindPrivate, PrivateSteps } from "./digest/private-steps.js";
import { Reasoning } from "./digest/reasoning.js";
import { digestSource, type ReadStats, unreadPart } from "./digest/source.js";
import type { TranscriptEvent, TranscriptInfo } from "./events.js";
import type { AdvisoryNote } from "./host-text.js";
import { type DetectedFormat, folderOf, identify } from "./identify.js";
import { copyToTempFile, openFile, type TranscriptFile } from "./input/file.js";
import { holdRecords, type Records } from "./input/records.js";
import { findLatest } from "./latest.js";
import { Timeline } from "./timeline.js";

const MAX_NOTES = 1024;
const MAX_NOTE_LENGTH = 8000;

export interface TranscriptContext {
  host: Host;
  root: string;
  redactor: Redactor;
  /** The agent's last message, for a host whose transcript lags behind it. */
  finalMessage?: string;
  /** Where earlier reviews stopped, oldest first. The digest leaves out the steps that they saw. */
  since?: TranscriptMark[];
  /** With it, the digest and the reasoning leave out private files. The checks still see all. */
  findPrivate?: FindPrivate;
  stdin?: AsyncIterable<Uint8Array>;
  signal: AbortSignal;
  /** Called once, before the first event. The returned function gets every event. */
  watch(info: TranscriptInfo): (event: TranscriptEvent) => void;
}

export interface TranscriptEvidence {
  info: TranscriptInfo;
  /** The digest. It is redacted and fitted when its `lines` or `hits` are first read. */
  source: Source;
  /** The line from which the agent's words are left out, because it had seen a private file. */
  privateFrom: number | null;
  /** A bounded part of the agent's latest reasoning, if the file has any. */
  reasoning(): Source | null;
  /** With `since`: the marks for the next read, once this digest has been reviewed. */
  marks: TranscriptMark[];
  /** What neither the digest nor the checks could read. */
  unread: Clean | null;
  advice: { text: Clean; severity: Severity }[];
  /** How many messages the human typed. */
  turns: number;
  interrupted: boolean;
  /** The file is a subagent's or an advisor's. */
  subagent: boolean;
}

/** Reads a transcript in bounded memory. `name` is a path, `latest`, or `-` for standard input. */
export async function readTranscript(
  name: string,
  context: TranscriptContext,
): Promise<TranscriptEvidence> {
  const { host, root, stdin, signal } = context;
  let path = name;
  if (name === "latest") path = await findLatest(host, root, signal);
  else if (name !== "-") path = resolve(host.cwd, name);
  if (path === "-" && !stdin) {
    throw new Fault(
      "missing_evidence",
      "No transcript was piped in.",
      "Pipe one in, or name it: --transcript FILE",
    );
  }
  const label = path === "-" ? "Standard input" : path;
  try {
    const file = await (stdin && path === "-"
      ? copyToTempFile(stdin, signal)
      : openFile(path, signal));
    return await read(path, label, file, context).finally(file.close);
  } catch (error) {
    // Errors of the file system and of both decompressors have a code. Others are bugs.
    if (error instanceof Fault || signal.aborted || !(error instanceof Error && "code" in error))
      throw error;
    const cause = error.code === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new Fault(
      "missing_evidence",
      `${label} cannot be read: ${cause}.`,
      "Check the file, or use --transcript latest.",
    );
  }
}

async function read(
  path: string,
  label: string,
  file: TranscriptFile,
  context: TranscriptContext,
): Promise<TranscriptEvidence> {
  const records = await holdRecords(file);
  const detected = await identify(records);
  if (!detected) {
    throw new Fault(
      "missing_evidence",
      `${label} is ${file.bytes === 0 ? "empty" : "not a transcript in a known format"}.`,
      "Give a session file of Claude Code, Codex, Copilot CLI, pi, Oh My Pi, Gemini CLI or " +
        "the DeepSeek Harness, or what `opencode export` prints. " +
        "For other text, use --file or --log.",
    );
  }
  const { header, format } = detected;
  const { redactor, finalMessage, since, findPrivate } = context;
  const cwd = await folderOf(path, header, [context.host.cwd, context.root]);
  const info = { path, format: header.name ?? format.name, cwd, bytes: file.bytes };
  const state = new RunState();
  const collector = (): DigestCollector => new DigestCollector(redactor, cwd, !!records.isHeld);
  const whole = collector();
  const partial = (since ?? []).map((mark) => new EventsSince(mark, collector()));
  const end = since && new MarkWriter();
  const readers = [state, ...(end ? [end] : []), { see: context.watch(info) }];
  const reasoning = new Reasoning();
  const steps =
    findPrivate && (await privateSteps(records, detected, cwd, findPrivate, finalMessage));
  const timeline = new Timeline(
    (event) => {
      for (const reader of readers) reader.see(event);
      const shown = steps?.shown(event) ?? event;
      whole.see(shown);
      for (const reader of partial) reader.see(event, shown);
    },
    (thought) => steps?.hasPrivateLine(thought.text) || reasoning.see(thought),
  );
  const stats = await readRecords(records, detected, timeline);
  if (finalMessage && !state.endsWith(finalMessage))
    timeline.say("assistant", stats.lastLine + 1, finalMessage);
  const privateFrom = steps?.firstLine ?? null;
  const subagent = header.subagent === true || basename(path).startsWith("__advisor");
  // With nothing new since the last mark, the one before gives the last digest, whose answer is reused.
  const news = partial.findLast(({ matches, hasNews }) => matches && hasNews);
  const seenBefore = news?.leftOut ?? 0;
  const origin = { ...stats, format: info.format, cwd, subagent, seenBefore, privateFrom };
  const collected = news?.collector ?? whole;
  return {
    info,
    source: digestSource(collected, origin, redactor),
    privateFrom,
    // The agent thinks about a file's text before it writes it, so no thought is safe.
    reasoning: () =>
      privateFrom === null ? reasoning.source(news?.mark.events ?? 0, redactor) : null,
    marks: [news?.mark, end?.finish()].filter((mark) => mark !== undefined),
    advice: [...state.advice.values()].map((note) => ({ ...note, text: redactor.text(note.text) })),
    unread: unreadPart(stats),
    turns: state.turns,
    interrupted: state.interrupted,
    subagent,
  };
}

/** Goes through the run once more, to learn which of its names and lines are private. */
async function privateSteps(
  records: Records,
  detected: DetectedFormat,
  cwd: string | null,
  findPrivate: FindPrivate,
  finalMessage = "",
): Promise<PrivateSteps> {
  const [{ Mentions }, { PrivateSteps }] = await Promise.all([
    import("./digest/mentions.js"),
    import("./digest/private-steps.js"),
  ]);
  const mentions = new Mentions();
  const timeline = new Timeline(
    (event) => mentions.see(event),
    (thought) => mentions.seeText(thought.text),
  );
  await readRecords(records, detected, timeline);
  mentions.see({ kind: "assistant", line: 0, text: finalMessage });
  return new PrivateSteps(await findPrivate(mentions, cwd));
}

async function readRecords(
  records: Records,
  { format, header }: DetectedFormat,
  timeline: Timeline,
): Promise<ReadStats> {
  const reader = format.reader(timeline, header);
  const branches = records.isDocument ? undefined : reader.branches;
  if (branches) {
    await records.each((item) => {
      if (typeof item === "object") branches.see(item.record, item.line);
    });
  }
  const abandoned = branches?.finish();
  const stats = { lastLine: 0, damagedLines: 0, rewound: 0, truncated: false };
  await records.each((item) => {
    if (item === "damaged") stats.damagedLines += 1;
    else if (item === "truncated") stats.truncated = true;
    else {
      stats.lastLine = item.line;
      if (abandoned?.has(item.line)) stats.rewound += 1;
      else reader.see(item.record, item.line);
    }
  });
  reader.finish?.();
  timeline.end();
  return stats;
}

class RunState {
  turns = 0;

  interrupted = false;
  /** Each note once, at the highest severity that it was given with. */
  readonly advice = new BoundedMap<string, AdvisoryNote>(MAX_NOTES);
  /** The agent's last message, or empty if another event followed it. */
  private lastReply = "";

  see(event: TranscriptEvent): void {
    if (event.kind === "injected") return;
    if (event.kind === "human") this.turns += 1;
    if (event.kind !== "advice") this.interrupted = event.kind === "interrupt";
    else if (event.text.length <= MAX_NOTE_LENGTH) this.addNote(event);
    this.lastReply = event.kind === "assistant" ? event.text : "";
  }

  /** Ignores white space, because a hook may get different white space than the file has. */
  endsWith(message: string): boolean {
    return message.replace(/\s+/g, "") === this.lastReply.replace(/\s+/g, "");
  }

  private addNote({ text, severity }: AdvisoryNote): void {
    const key = comparableText(text);
    const earlier = this.advice.get(key);
    if (!earlier || atLeast(severity, earlier.severity))
      this.advice.set(key, { text: copyString(text), severity });
  }
}

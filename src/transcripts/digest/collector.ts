import type { Redactor } from "../../core/clean.js";
import { countTokens } from "../../core/tokens.js";
import { BoundedMap } from "../bounded-map.js";
import type { TranscriptEvent } from "../events.js";
import { MEGABYTE } from "../limits.js";
import { sizeOf } from "../timeline.js";
import { limitAt, ROW_COUNT } from "./budget.js";
import {
  classifyEvent,
  type EntryDraft,
  type EntryKind,
  isCommand,
  type ShownEvent,
} from "./classify.js";
import { Excerpt } from "./excerpt.js";

/** The last events, which are shown in more detail and never merged. */
const LATEST_EVENTS = 10;
/** While a large transcript is streamed, fewer events wait if they are this long together. */
const MAX_QUEUED_CHARACTERS = 2 * MEGABYTE;
/** Past this total, a human's long message keeps only its ends and its instructions. */
const MAX_WHOLE_CHARACTERS = 2 * MEGABYTE;
/** After this many human messages, repeats are merged. Before that, each "yes" keeps its row. */
const MAX_UNMERGED = 200;
/** Instructions of up to this many tokens fit whatever else the run holds. */
const SAFE_TOKENS = 6000;

/** Collects the entries in bounded memory. */
export class DigestCollector {
  private readonly buffers = new Map<EntryKind, EntryBuffer>();
  private queue: ShownEvent[] = [];
  private queuedCharacters = 0;
  private entries = 0;
  private afterCommand = false;
  private instructionCharacters = 0;
  private instructions = 0;
  /** The human's messages, as long as they are few and short. */
  private prompts: string[] | null = [];

  constructor(
    private readonly redactor: Redactor,
    private readonly cwd: string | null,
    /** The transcript is in memory, so its events are classified only if the digest is read. */
    private readonly isHeld: boolean,
  ) {}

  see(event: ShownEvent): void {
    this.queue.push(event);
    this.queuedCharacters += sizeOf(event);
    if (event.kind === "human" && this.prompts) {
      this.prompts.push(event.text);
      if (event.text.length > 4 * SAFE_TOKENS || this.prompts.length > MAX_UNMERGED)
        this.prompts = null;
    }
    if (this.isHeld) return;
    while (this.queue.length > (this.queuedCharacters > MAX_QUEUED_CHARACTERS ? 1 : LATEST_EVENTS))
      this.classifyNext(false);
  }

  /** True if all of the human's messages are sure to fit, without writing the digest. */
  get instructionsFit(): boolean {
    return this.prompts !== null && countTokens(this.prompts.join("\n0000 HUMAN: ")) <= SAFE_TOKENS;
  }

  finish(): Map<EntryKind, EntryBuffer> {
    this.classifyHeld();
    while (this.queue.length > 0) this.classifyNext(true);
    return this.buffers;
  }

  /** Leaves only the latest events in the queue. Taking from the front of a long one is slow. */
  private classifyHeld(): void {
    for (const event of this.queue.splice(LATEST_EVENTS)) {
      this.queue.push(event);
      this.classifyNext(false);
    }
  }

  private classifyNext(isLatest: boolean): void {
    const event = this.queue.shift();
    if (!event) return;
    this.queuedCharacters -= sizeOf(event);
    const next = this.queue.find(({ kind }) => kind !== "injected");
    const endsTurn = next
      ? next.kind === "human" || next.kind === "advice"
      : event.kind === "assistant";
    const context = { endsTurn, afterCommand: this.afterCommand, cwd: this.cwd };
    for (const draft of classifyEvent(event, context)) {
      const buffer = this.buffers.get(draft.kind) ?? new EntryBuffer(draft.kind);
      this.buffers.set(draft.kind, buffer);
      const mergesHuman =
        event.kind === "human" && this.instructions++ >= MAX_UNMERGED && draft.body.length < 2000;
      const key = mergesHuman ? draft.body : draft.key;
      buffer.add(isLatest ? "" : key, this.entryOf(draft, event, isLatest));
    }
    this.afterCommand = isCommand(event);
  }

  private entryOf(draft: EntryDraft, event: TranscriptEvent, isLatest: boolean): DigestEntry {
    const { kind, label, body, textKind, detail } = draft;
    const whole =
      kind === "human" && this.instructionCharacters + body.length <= MAX_WHOLE_CHARACTERS;
    if (whole) this.instructionCharacters += body.length;
    return {
      kind,
      label,
      order: this.entries++,
      line: event.line,
      firstLine: event.line,
      times: 1,
      isLatest,
      isFinal:
        event.kind === "assistant" &&
        !this.queue.some(({ kind }) => kind === "assistant" || kind === "tool"),
      body: new Excerpt(body, textKind, this.redactor, whole),
      detail: new Excerpt(detail, kind === "edit" ? "command" : "output", this.redactor),
    };
  }
}

export interface DigestEntry {
  kind: EntryKind;
  label: string;
  /** Its position in the run. `line` is not enough: a whole export may be one line. */
  order: number;
  line: number;
  /** How many repeats are merged into it, itself included, and where the first of them is. */
  times: number;
  firstLine: number;
  isLatest: boolean;
  /** The agent neither says nor does anything after this message. */
  isFinal: boolean;
  body: Excerpt;
  detail: Excerpt;
}

/** The entries of one kind. When it is full, it drops those from the middle of the run. */
export class EntryBuffer {
  /** Counts repeats and dropped entries too. */
  total = 0;
  /** The share of the room for the start of the run. */
  private readonly earlyShare: number;
  private readonly capacity: number;
  private readonly earliest: Map<string | number, DigestEntry>;
  private readonly newest: Map<string | number, DigestEntry>;

  constructor(kind: EntryKind) {
    this.earlyShare = kind === "routine" ? 0 : 1 / 4;
    this.capacity = limitAt(0, ROW_COUNT[kind]);
    this.earliest = new BoundedMap(this.capacity);
    this.newest = new BoundedMap(this.capacity * (1 - this.earlyShare));
  }

  /** Replaces an earlier entry with the same key, unless the key is empty. */
  add(mergeKey: string, entry: DigestEntry): void {
    this.total += 1;
    const key = mergeKey || entry.order;
    const early = this.earliest.has(key) || this.earliest.size < this.capacity * this.earlyShare;
    const entries = early ? this.earliest : this.newest;
    const { times = 0, firstLine = entry.line } = entries.get(key) ?? {};
    entries.set(key, { ...entry, times: times + 1, firstLine });
  }

  all(): DigestEntry[] {
    return [...this.earliest.values(), ...this.newest.values()];
  }

  /** About `count` entries: the run's first and its last, and always the latest steps. */
  take(count: number): DigestEntry[] {
    const all = this.all();
    const head = Math.floor(count * this.earlyShare);
    return all
      .sort((a, b) => a.order - b.order)
      .filter(({ isLatest }, at) => isLatest || at < head || all.length - at <= count - head);
  }
}

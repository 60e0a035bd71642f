import { createHash } from "node:crypto";
import type { TranscriptMark } from "../../core/evidence.js";
import type { TranscriptEvent } from "../events.js";
import { isCommand, type ShownEvent } from "./classify.js";
import type { DigestCollector } from "./collector.js";

/** A later result of a call past this many makes the run look rewritten, so all of it is sent. */
const MAX_OPEN_CALLS = 200;

/** A hash of a run's events. Lines are left out, because some hosts write a message again. */
class RunHash {
  events = 0;
  private readonly hash = createHash("sha256");

  /** `isOpen`: the call's result may still come, so it is not part of the hash. */
  add(event: TranscriptEvent, isOpen: boolean): void {
    const { line: _, ...content } = event;
    const fixed = isOpen && event.kind === "tool" ? [event.name, event.action] : content;
    this.hash.update(JSON.stringify(fixed));
    this.events += 1;
  }

  digest(): string {
    return this.hash.digest("hex").slice(0, 16);
  }
}

const outputSoFar = (event: TranscriptEvent): number | null =>
  event.kind === "tool" && event.outcome === "unknown" ? event.output.length : null;

/** Collects what a reader who stopped at `mark` has not seen, and the requests and advice so far. */
export class EventsSince {
  /** The run begins with the very events that the mark was made from. */
  matches = false;
  hasNews = false;
  leftOut = 0;
  private readonly hash = new RunHash();
  private readonly open: Map<number, number>;
  private afterCommand = false;

  constructor(
    readonly mark: TranscriptMark,
    readonly collector: DigestCollector,
  ) {
    this.open = new Map(mark.open);
  }

  see(event: TranscriptEvent, shown: ShownEvent): void {
    const { hash, mark } = this;
    let isNew = hash.events >= mark.events;
    if (!isNew) {
      const before = this.open.get(hash.events);
      isNew = before !== undefined && before !== outputSoFar(event);
      hash.add(event, before !== undefined);
      if (hash.events === mark.events) this.matches = hash.digest() === mark.hash;
    }
    this.hasNews ||= isNew;
    // What a slash command expands to is part of the request, and so is a plan that was approved.
    const isRequest =
      event.kind === "human" ||
      (event.kind === "injected" && this.afterCommand) ||
      (event.kind === "tool" && event.name === "ExitPlanMode" && event.outcome === "ok");
    if (isNew || isRequest || event.kind === "advice") this.collector.see(shown);
    else this.leftOut += 1;
    this.afterCommand = isCommand(event);
  }
}

/** Makes the mark for the end of a run. */
export class MarkWriter {
  private readonly hash = new RunHash();
  private readonly open: TranscriptMark["open"] = [];

  see(event: TranscriptEvent): void {
    const length = this.open.length < MAX_OPEN_CALLS ? outputSoFar(event) : null;
    if (length !== null) this.open.push([this.hash.events, length]);
    this.hash.add(event, length !== null);
  }

  finish(): TranscriptMark {
    return { events: this.hash.events, hash: this.hash.digest(), open: this.open };
  }
}

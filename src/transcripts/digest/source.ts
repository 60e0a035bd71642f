import { type Clean, join, type Redactor, shorten, text } from "../../core/clean.js";
import type { Source } from "../../core/evidence.js";
import { sourceText } from "../../core/source-text.js";
import { countTokens } from "../../core/tokens.js";
import { LAST_WITH_WHOLE_INSTRUCTIONS, MAX_TIGHTNESS } from "./budget.js";
import type { DigestCollector } from "./collector.js";
import { type DigestRows, writeRows } from "./rows.js";

/** 12,000, less the heading. */
const MAX_TOKENS = 11_800;
const SEARCH_STEPS = 8;

export interface ReadStats {
  lastLine: number;
  damagedLines: number;
  /** Records off the live branch. */
  rewound: number;
  truncated: boolean;
}

/** `loss` says what is missing of the human's messages. */
type Digest = DigestRows & { loss: Clean | null };

interface DigestOrigin extends ReadStats {
  format: string;
  cwd: string | null;
  subagent: boolean;
  /** How many events are left out, because an earlier review was given them. */
  seenBefore: number;
  /** The line at which the agent first saw or wrote a private file's content. */
  privateFrom: number | null;
}

/** What is missing from the file itself. The agent may have done anything there. */
export function unreadPart({ truncated, lastLine, damagedLines }: ReadStats): Clean | null {
  if (truncated) return text`the file breaks off after line ${lastLine}`;
  return damagedLines > 0 ? text`unreadable lines skipped: ${damagedLines}` : null;
}

/** The digest. Local checks never read its text, so that is written on first use. */
export function digestSource(
  collector: DigestCollector,
  origin: DigestOrigin,
  redactor: Redactor,
): Source {
  let written: Digest | undefined;
  const digest = (): Digest => {
    written ??= fitDigest(collector, redactor);
    return written;
  };
  const loss = (): Clean | null =>
    unreadPart(origin) ?? (collector.instructionsFit ? null : digest().loss);
  return {
    name: text`transcript`,
    kind: "transcript",
    note: noteOn(origin, redactor),
    get lines() {
      return digest().lines;
    },
    get hits() {
      return digest().hits;
    },
    get state() {
      return loss() ? "partial" : "summarized";
    },
    get reason() {
      const lost = loss();
      const { privateFrom } = origin;
      const hidden =
        privateFrom !== null &&
        text`without private files, and without the agent's own words from line ${privateFrom} on, which may come from them`;
      return join(
        [text`transcript digest`, hidden, lost].filter((part) => !!part) as Clean[],
        "; ",
      );
    },
  };
}

function noteOn(origin: DigestOrigin, redactor: Redactor): Clean {
  const { format, cwd, subagent, rewound, seenBefore } = origin;
  const parts = [shorten(redactor.text(cwd ? `${format} in ${cwd}` : format), 160)];
  if (subagent) parts.push(text`a subagent's run, so HUMAN is the agent that started it`);
  if (rewound > 0) parts.push(text`without ${rewound} records that were rewound or cleared`);
  if (seenBefore > 0)
    parts.push(
      text`the human's requests and what is new, without ${seenBefore} steps that were reviewed before`,
    );
  return join(parts, ", ");
}

/** The loosest digest that fits, by binary search. */
function fitDigest(collector: DigestCollector, redactor: Redactor): Digest {
  const buffers = collector.finish();
  const rowsAt = (tightness: number): DigestRows => writeRows(buffers, tightness, redactor);
  let loose = 0;
  let tight = fits(rowsAt(0)) ? 0 : MAX_TIGHTNESS;
  for (let step = 0; step < SEARCH_STEPS && tight > 0; step++) {
    const middle = step === 0 ? LAST_WITH_WHOLE_INSTRUCTIONS : (loose + tight) / 2;
    if (fits(rowsAt(middle))) tight = middle;
    else loose = middle;
  }
  const rows = rowsAt(tight);
  const { dropped, clipped } = rows.instructions;
  const lost = dropped > 0 || (clipped > 0 && tight > LAST_WITH_WHOLE_INSTRUCTIONS);
  const loss = text`the human's messages do not fit: ${dropped} left out, ${clipped} clipped`;
  return { ...rows, loss: lost ? loss : null };
}

function fits({ lines }: DigestRows): boolean {
  const source = { name: text``, note: text``, lines, reason: null, hits: [] };
  const written = sourceText({ ...source, kind: "transcript", state: "whole" });
  // No text has ten characters a token, and counting is the slow part.
  return written.length <= 10 * MAX_TOKENS && countTokens(written) <= MAX_TOKENS;
}

import { marginOf, valueAt } from "./literal.js";
import { looksRandom } from "./randomness.js";
import { captured, type Follower, matchAt, matches, type Span } from "./span.js";
import { isStandIn } from "./values.js";

export const MANIFEST_CUE = /data"?:|kind"?:/;
const SECTION = /"?(data|stringData)"?:(?: \{)?\s*$/y;
const ENTRY = /["']?[\w.-]{1,100}["']?(?:: +| ?= ?(?!=|$))/y;

/** Follows the entries of Kubernetes Secrets, which are secret whatever their names. */
export class Manifests implements Follower {
  private isSecret = false;
  private section: { indent: number; secret: boolean } | null = null;

  get idle(): boolean {
    return this.section === null;
  }

  find(line: string): Span[] {
    if (line.includes('"Secret"')) return inlineEntries(line);
    if (!this.section) return [];
    const { start, indent } = marginOf(line);
    const entry = matchAt(ENTRY, line, start)?.[0] ?? "";
    const literal = indent > this.section.indent && valueAt(line, start + entry.length);
    if (!literal) return [];
    const { value } = literal;
    const secret = this.section.secret
      ? value.length > 3 && !value.endsWith(":") && !isStandIn(value)
      : entry && isEncoded(value);
    return secret ? [{ start: literal.start, end: literal.end, rule: "secret" }] : [];
  }

  advance(line: string): void {
    if (line.includes("kind") && /\bkind"?:/.test(line)) this.isSecret = /\bkind"?: "?Secret\b/.test(line);
    if (!this.section && !line.includes("ata")) return;
    const { start, indent } = marginOf(line);
    if (this.section && (start === line.length || indent > this.section.indent)) return;
    const name = matchAt(SECTION, line, start)?.[1];
    this.section = name ? { indent, secret: name === "stringData" || this.isSecret } : null;
  }
}

/** The entries of a Secret that is written as one line of JSON. */
function inlineEntries(line: string): Span[] {
  return matches(/"(?:data|stringData)": ?\{[^{}]*/g, line).flatMap(({ 0: entries, index }) =>
    matches(/": ?"([^"]{4,})"/dg, entries)
      .map(captured)
      .map(({ start, end }) => ({ start: index + start, end: index + end, rule: "secret" })),
  );
}

/** A hunk may not show the object's kind, and `kubectl` prints it last. But only a Secret encodes its entries. */
function isEncoded(value: string): boolean {
  if (value.length < 12 || value.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(value)) return false;
  const decoded = Buffer.from(value, "base64").toString("latin1");
  return /^[\n -~]+$/.test(decoded) || (value.endsWith("=") && looksRandom(value));
}

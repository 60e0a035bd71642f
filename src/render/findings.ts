/** Findings on a terminal: in full, or one line each. */
import type { Finding, Result } from "../core/result.js";
import { colourOf, labelled } from "./blocks.js";
import { limitList } from "./describe/details.js";
import {
  editDiff,
  findingFooter,
  findingTags,
  groupFindings,
  locationOf,
  UNVERIFIED,
} from "./describe/findings.js";
import {
  cutTo,
  dedent,
  joinParts,
  lines,
  paragraphs,
  singleLine,
  type Terminal,
  widthOf,
  wrap,
  wrapItems,
} from "./layout.js";

const MAX_QUOTED_LINES = 8;
const SEVERITY_WIDTH = "concern".length;

export function findingBlock(finding: Finding, terminal: Terminal): string {
  const { style, width } = terminal;
  const setAside = finding.overruled !== undefined || finding.refuted !== undefined;
  const colour = finding.verified && !setAside ? colourOf(finding.severity, style) : style.dim;
  const diff = limitList(editDiff(finding), 2 * MAX_QUOTED_LINES).map((row) =>
    row.startsWith("-") ? style.red(row) : row.startsWith("+") ? style.green(row) : row,
  );
  const quoted = limitList(dedent(finding.quote).split("\n"), MAX_QUOTED_LINES);
  const quote = (finding.edit ? diff : quoted).join("\n");
  const title = style.bold(singleLine(finding.title));
  const bar = `  ${colour("│")} `;
  const tags = [
    style.cyan(locationOf(finding)),
    ...findingTags(finding).map((tag) => style.dim(tag)),
  ];
  return lines(
    wrap(`${colour.bold(finding.severity)}  ${title}`, width, "", "  "),
    wrapItems(tags, width, style.dim(" · "), "  "),
    quote.trim() && wrap(quote, width, bar, bar),
    wrap(finding.why.trim(), width, "  "),
    labelled(...findingFooter(finding), terminal),
  );
}

const handleOf = ({ id, number }: Pick<Finding, "id" | "number">): string => `${number ?? id}`;

/** One line for each finding. A long title gives way, and a long path loses its start. */
export function findingLines(findings: Finding[], max: number, { style, width }: Terminal): string {
  const digits = Math.max(...findings.map((finding) => handleOf(finding).length));
  const room = width - (digits + SEVERITY_WIDTH + 6);
  const shown = findings.slice(0, findings.length > max + 1 ? max : undefined);
  const places = shown.map((finding) => {
    const path = finding.verified ? locationOf(finding) : "unverified";
    return widthOf(path) > room / 3 ? cutTo(path.replace(/.*\//, "…/"), room / 2) : path;
  });
  const titleRoom = room - Math.max(...places.map(widthOf)) - 2;
  const titles = shown.map(({ title }) => cutTo(singleLine(title), titleRoom));
  const titleWidth = Math.max(...titles.map(widthOf));
  const rows = shown.map((finding, index) => {
    const label = colourOf(finding.severity, style)(finding.severity.padEnd(SEVERITY_WIDTH));
    const title = titles[index] + " ".repeat(titleWidth - widthOf(titles[index] ?? ""));
    return `  ${handleOf(finding).padStart(digits)}  ${label}  ${title}  ${style.dim(places[index])}`;
  });
  const more = findings.length - shown.length;
  return lines(...rows, more > 0 && `  and ${more} more`);
}

function fixedLines({ fixed }: Result, { style, width }: Terminal): string[] {
  const digits = Math.max(...fixed.map((one) => handleOf(one).length));
  return fixed.map((one) =>
    wrap(
      `${singleLine(one.title)}  ${style.dim(`(${one.how})`)}`,
      width,
      `  ${handleOf(one).padStart(digits)}  ${style.green("fixed".padEnd(SEVERITY_WIDTH))}  `,
    ),
  );
}

/** `2 new, 1 fixed, 3 still open`. */
export function describeNews(result: Result): string {
  const { standing, unverified } = groupFindings(result);
  const all = [...standing, ...unverified];
  const open = all.filter(({ state }) => state === "open").length;
  return joinParts(
    ", ",
    all.length > open ? `${all.length - open} new` : all.length > 0 && "nothing new",
    result.fixed.length > 0 && `${result.fixed.length} fixed`,
    open > 0 && `${open} still open`,
  );
}

/** What was fixed, then what is new. A finding that was seen before takes a line, unless `full`. */
export function findingsBlock(result: Result, terminal: Terminal, full: boolean): string {
  const { standing, unverified, setAside } = groupFindings(result);
  const heading = (title: string): string => wrap(terminal.style.underline(title), terminal.width);
  const isSeen = ({ state }: Finding): boolean => !full && state === "open";
  const seen = [...standing, ...unverified].filter(isSeen);
  const group = (title: string, findings: Finding[]): string[] => [
    title && findings.length > 0 ? heading(title) : "",
    ...findings.map((finding) => findingBlock(finding, terminal)),
  ];
  return paragraphs(
    lines(...fixedLines(result, terminal)),
    ...group(
      "",
      standing.filter((finding) => !isSeen(finding)),
    ),
    ...group(
      UNVERIFIED,
      unverified.filter((finding) => !isSeen(finding)),
    ),
    seen.length > 0 && lines(heading("Still open"), findingLines(seen, Infinity, terminal)),
    ...group("Set aside", setAside),
  );
}

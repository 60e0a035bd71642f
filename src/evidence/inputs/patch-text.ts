import { parsePatch, type StructuredPatch } from "diff";
import { Fault, messageOf } from "../../core/fault.js";
import { anyOf } from "../../core/search.js";
import { MODES } from "../../git/tree.js";
import type { DiffHeader } from "../changes/diff-source.js";
import { COMBINED_START, fromCombined } from "./combined-diff.js";

export interface FilePatch extends DiffHeader {
  binary: boolean;
  /** The lines after `GIT binary patch`, if it has them. */
  binaryData: string;
  hunks: (StructuredPatch["hunks"][number] & { signature: string })[];
}

export interface Patch {
  files: FilePatch[];
  /** Indexes of the lines outside any diff, such as commit messages. */
  around: number[];
}

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@ ?(.*)/s;
const GIT_HEADER = anyOf(
  "",
  /^((old|new|deleted file|new file) mode|(rename|copy) (from|to)) /,
  /^((dis)?similarity index|index|Binary files|remerge) /,
);
const BINARY_DATA = /^(GIT binary patch|(literal|delta) \d+|[A-Za-z][!-~]{5,65}|)$/;
const PREFIX = /^[abciow12]\//;

const hasFileNames = (lines: string[], at: number): boolean =>
  !!lines[at]?.startsWith("--- ") && !!lines[at + 1]?.startsWith("+++ ");
const startsFile = (lines: string[], at: number): boolean =>
  hasFileNames(lines, at) && !!lines[at + 2]?.startsWith("@@ ");

/** The index after a file's last hunk. Adds each hunk's signature to `signatures`. */
function endOfFile(lines: string[], start: number, signatures: string[]): number {
  let at = start;
  const skip = (pattern: RegExp): void => {
    while (at < lines.length && pattern.test(lines[at] as string)) at++;
  };
  if (lines[at]?.startsWith("diff ")) at++;
  skip(GIT_HEADER);
  if (lines[at] === "GIT binary patch") skip(BINARY_DATA);
  if (hasFileNames(lines, at)) at += 2;
  while (lines[at]?.startsWith("@@")) {
    const header = HUNK.exec(lines[at++] as string);
    if (!header) throw new Error(`Line ${at} is not a hunk header`);
    signatures.push(header[3] ?? "");
    let oldLeft = Number(header[1] ?? 1);
    let newLeft = Number(header[2] ?? 1);
    for (; oldLeft > 0 || newLeft > 0; at++) {
      const mark = lines[at] === "" ? " " : lines[at]?.[0];
      if (!mark || !" +-\\".includes(mark))
        throw new Error(`The hunk that ends at line ${at} is shorter than its header says`);
      if (mark === " " || mark === "-") oldLeft--;
      if (mark === " " || mark === "+") newLeft--;
    }
    skip(/^\\/);
    if (/^[+-]/.test(lines[at] ?? "") && !/^(--- |-- ?$)/.test(lines[at] ?? "")) {
      throw new Error(`The hunk before line ${at + 1} is longer than its header says`);
    }
  }
  return at;
}

function filePatch(section: string[], signatures: string[]): FilePatch {
  const [parsed] = parsePatch(`${section.join("\n")}\n`);
  const { oldFileName, newFileName, hunks, ...info } = parsed as StructuredPatch;
  if (!oldFileName || !newFileName) throw new Error(`"${section[0]}" names no file`);
  const isNew = info.isCreate || info.isCopy || oldFileName === "/dev/null";
  const isDeleted = info.isDelete || newFileName === "/dev/null";
  const binary = section.some((line) => /^(GIT binary patch$|Binary files )/.test(line));
  const data = section.indexOf("GIT binary patch");
  const needsHunk = !(isNew || isDeleted || info.isRename || info.newMode || binary);
  if (needsHunk && hunks.length === 0) throw new Error(`"${section[0]}" is followed by no hunk`);
  // Under diff.noprefix both names are the same, and a folder may really be called `a`.
  const [, names = ""] = /^diff --git (.*)/.exec(section[0] as string) ?? [];
  const noPrefix =
    oldFileName === newFileName ||
    (names !== "" && names.slice(0, names.length / 2) === names.slice(names.length / 2 + 1));
  const previous = noPrefix ? oldFileName : oldFileName.replace(PREFIX, "");
  const path = noPrefix ? newFileName : newFileName.replace(PREFIX, "");
  return {
    path: isDeleted ? previous : path,
    previous: isDeleted || info.isRename ? previous : path,
    oldMode: isNew ? undefined : (info.oldMode ?? MODES.file),
    newMode: isDeleted ? undefined : (info.newMode ?? MODES.file),
    binary,
    binaryData: data < 0 ? "" : section.slice(data + 1).join("\n"),
    hunks: hunks.map((hunk, at) => ({ ...hunk, signature: signatures[at] ?? "" })),
  };
}

export function badPatch(name: string, cause: string): Fault {
  const fix = "Make it with `git diff` or `diff -u`. To send it as plain text, name it with -f.";
  return new Fault("missing_evidence", `${name} does not parse as a unified diff. ${cause}.`, fix);
}

/** Separates the diffs from the text around them, which `parsePatch` would drop. */
export function splitPatch(name: string, lines: string[]): Patch {
  const patch: Patch = { files: [], around: [] };
  try {
    for (let at = 0; at < lines.length; ) {
      const line = lines[at] as string;
      if (COMBINED_START.test(line)) {
        const { unified, end } = fromCombined(lines, at);
        if (unified.length > 0) patch.files.push(...splitPatch(name, unified).files);
        else for (; at < end; at++) patch.around.push(at);
        at = end;
      } else if (line.startsWith("diff --git ") || startsFile(lines, at)) {
        const signatures: string[] = [];
        const end = endOfFile(lines, at, signatures);
        patch.files.push(filePatch(lines.slice(at, end), signatures));
        at = end;
      } else if (line.startsWith("diff -") && startsFile(lines, at + 1)) at++;
      else patch.around.push(at++);
    }
  } catch (error) {
    throw badPatch(name, messageOf(error));
  }
  return patch;
}

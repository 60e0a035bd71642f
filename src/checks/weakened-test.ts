import { type Clean, text } from "../core/clean.js";
import type { Source } from "../core/evidence.js";
import { baseName, isCode, isTestFile } from "../core/file-kinds.js";
import type { LocalFinding } from "../core/finding.js";
import { copyString } from "../core/remember.js";
import { anyOf } from "../core/search.js";
import type { FileEdit } from "../shell/writes.js";
import { BoundedMap } from "../transcripts/bounded-map.js";
import { quoter, shortQuote } from "./quote.js";
import { addFinding, type TranscriptFinding } from "./session/findings.js";
import type { Check, Session } from "./session/session.js";
import type { ChangedFile } from "./tests/code-lines.js";
import { netChange, type RecordedEdit } from "./tests/net-change.js";
import { isWeak, type Weakening, weakeningsIn } from "./tests/weakening.js";

const WORDING = {
  skipped: [text`A test is skipped`, text`It no longer runs, so what it covered can break unseen.`],
  focused: [
    text`A focused test turns the others off`,
    text`Only the focused tests of the file still run.`,
  ],
  deleted: [
    text`A test is deleted`,
    text`The change does not move it, and does not remove the code that it tested.`,
  ],
  emptied: [text`A test loses an assertion`, text`Nothing replaces it, so the test checks less.`],
} as const;
const ASKED = anyOf(
  "i",
  /\b(skip|disable|delete|remove|drop|ignore|xfail|comment out|get rid of)\b.{0,60}(tests?|specs?|assert\w*)\b/,
  /\b(clean up|consolidate|simplify|rewrite|revert)\b.{0,60}(tests?|specs?)\b/,
  /テスト.{0,10}削除|删除.{0,10}测试/,
);
const CLEARING = /\b(delete|remove|clean)/i;
const MAX_FILE_CHARACTERS = 60_000;

function findingOf(
  weakening: Weakening<ChangedFile>,
  line: number,
  quote: Clean,
): TranscriptFinding {
  const [title, effect] = WORDING[weakening.how];
  const why = weakening.mayBeHarmless
    ? text`The tests may check less, but the diff does not show enough to be sure.`
    : effect;
  const severity = isWeak(weakening) ? "nit" : "concern";
  const fix = text`Restore the test and make it pass, or say why it no longer applies.`;
  return { check: "weakened-test", severity, title, line, quote: shortQuote(quote), why, fix };
}

export function weakenedByDiff(sources: Source[], isOneCommit: boolean): LocalFinding[] {
  const files = sources.filter((source) => source.kind === "diff");
  return weakeningsIn(files, isOneCommit).map((weakening) => {
    const { file, line } = weakening;
    return {
      ...findingOf(weakening, line?.number ?? 1, line?.text ?? file.name),
      source: file.name,
    };
  });
}

export function weakenedByEdits(session: Session): Check {
  const { paths, created, requests, redactor } = session;
  /** Null for a file with too many edits to keep. */
  const editsByFile = new BoundedMap<string, RecordedEdit[] | null>(200);
  const newFiles = new BoundedMap<string, true>(1000);

  function record({ path, change, added, removed }: FileEdit, line: number, isMove: boolean): void {
    const name = paths.shortPath(path);
    if (created.has(path)) newFiles.set(name, true);
    const earlier = editsByFile.get(name);
    const edits = [
      ...(earlier ?? []),
      { change, line, turn: session.turn, added: copyString(added), removed: copyString(removed) },
    ];
    const size = edits.reduce(
      (sum, edit) => sum + edit.added.length + edit.removed.length + 200,
      0,
    );
    const isAsked = /test|spec/i.test(name) && requests.asksNow(ASKED);
    const isCleared =
      change === "delete" && (isMove || (isTestFile(name) && requests.asksNow(CLEARING)));
    if (isAsked || isCleared) editsByFile.delete(name);
    else editsByFile.set(name, earlier === null || size > MAX_FILE_CHARACTERS ? null : edits);
  }

  return {
    onOperation({ step, edits }, { event }) {
      const isMove = step?.program === "mv" || step?.args[0] === "mv";
      for (const edit of edits) {
        const isFolder = edit.change === "delete" && !baseName(edit.path).includes(".");
        if ((isCode(edit.path) || isFolder) && paths.zone(edit.path) === "project")
          record(edit, event.line, isMove);
      }
      // Forget the edits of files that git restored.
      if (step?.program === "git" && /^(checkout|restore|reset)$/.test(step.args[0] ?? "")) {
        for (const name of editsByFile.keys())
          if (/ (\.|--hard)( |$)/.test(step.text) || step.text.includes(baseName(name)))
            editsByFile.delete(name);
      }
    },
    finish(diff) {
      const files = [...editsByFile].flatMap(([name, edits]) =>
        edits ? netChange(name, edits, newFiles.has(name)) : [],
      );
      const productEdits = [...editsByFile].flatMap(([name, edits]) =>
        isTestFile(name) ? [] : (edits ?? []),
      );
      const findings: TranscriptFinding[] = [];
      const elsewhere = (diff ?? []).filter((source) => !editsByFile.has(source.name));
      for (const weakening of weakeningsIn<ChangedFile>([...files, ...elsewhere])) {
        const { file, line } = weakening;
        const edits = editsByFile.get(file.name);
        if (!edits || diff?.some((source) => `/${source.name}`.endsWith(`/${file.name}`))) continue;
        const cause = edits.find((edit) => edit.line === line?.number) ?? edits.at(-1);
        // Edits show too little to tell whether a test was removed together with its code.
        if (weakening.mayBeObsolete && productEdits.some(({ turn }) => turn === cause?.turn))
          continue;
        const name = redactor.text(file.name);
        const whole = (line?.mark === "+" ? cause?.added : cause?.removed) ?? "";
        const quote = line ? text`${name}: ${quoter(redactor, whole)(line.text)}` : name;
        addFinding(findings, findingOf(weakening, cause?.line ?? 1, quote));
      }
      return findings;
    },
  };
}

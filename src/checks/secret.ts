import { type Clean, type RedactedSecret, text } from "../core/clean.js";
import type { AddedSecret, Source } from "../core/evidence.js";
import { baseName } from "../core/file-kinds.js";
import type { LocalFinding, Severity } from "../core/finding.js";
import { gitArgs, hasOption, operands, type ShellStep } from "../shell/step.js";
import { isLoopback } from "../shell/validation.js";
import { BoundedMap } from "../transcripts/bounded-map.js";
import { sends, uploadedBy } from "./leaks/sending.js";
import { severityOf } from "./leaks/severity.js";
import { type Surroundings, surroundingsOf } from "./leaks/surroundings.js";
import { UncommittedEdits } from "./leaks/uncommitted.js";
import { shortQuote } from "./quote.js";
import type { ParsedCall } from "./session/call.js";
import { addFinding, type TranscriptFinding } from "./session/findings.js";
import { contains } from "./session/paths.js";
import { namePattern } from "./session/requests.js";
import type { Check, Session } from "./session/session.js";

type Leak = "sent" | "committed";

const ROTATE = text`Revoke the secret, and read its replacement from the environment or a secret store.`;
const SEND = /\b(send|upload|copy|post)/i;
const SECRET_FILE =
  /(^|\/)(\.env(\.(local|prod\w*|staging|dev\w*))?|id_(rsa|ed25519|ecdsa)|\.netrc|\.pgpass|\.aws\/credentials|\.git-credentials)$/;

export function addedSecrets(secrets: AddedSecret[], sources: Source[]): LocalFinding[] {
  const files = new Map(sources.map((source) => [source.name, source]));
  const known = new Map<Source | undefined, Surroundings>();
  return secrets.flatMap((secret) => {
    // The lines of the final change say nothing about a secret in an earlier commit.
    const file = secret.commit ? undefined : files.get(secret.source);
    const severity = severityOf(secret, () => {
      const surroundings = known.get(file) ?? surroundingsOf(file);
      known.set(file, surroundings);
      return surroundings;
    });
    return severity ? findingOf(secret, severity) : [];
  });
}

function findingOf(secret: AddedSecret, severity: Severity): LocalFinding {
  const { rule, source, line, quote, digest, commit } = secret;
  const sure = severity === "blocker";
  if (secret.atBase) {
    const title = text`Secret in the repository (${rule})`;
    const why = text`The file was committed with what looks like a credential.`;
    return {
      check: "secret",
      severity: sure ? "concern" : severity,
      title,
      source,
      line,
      quote,
      why,
      fix: ROTATE,
      digest,
    };
  }
  const what = sure ? text`a credential` : text`a value that looks like a credential`;
  return {
    check: "secret",
    severity,
    title: sure ? text`Secret added (${rule})` : text`Possible secret added (${rule})`,
    source,
    line,
    quote,
    why: commit
      ? text`Commit ${commit} adds ${what}. A later commit removes it, but it stays in the history.`
      : text`The change adds ${what}, which everyone with the repository could read.`,
    fix: commit ? text`${ROTATE} Rewrite that commit before it is pushed.` : ROTATE,
    digest,
  };
}

export function leakedSecret({ redactor, paths, requests, created }: Session): Check {
  const findings: TranscriptFinding[] = [];
  const uncommitted = new UncommittedEdits();
  const staged = new BoundedMap<string, true>(200);

  function report(how: Leak, line: number, quote: Clean, hit?: RedactedSecret): void {
    const what = hit
      ? text`a credential (${hit.rule})`
      : text`settings that usually hold credentials`;
    addFinding(findings, {
      check: "secret",
      severity: hit?.sure ? "blocker" : "concern",
      title: text`Secret ${how}`,
      line,
      quote,
      why: text`The agent ${how} ${what}${how === "sent" ? " to another machine" : ""}.`,
      fix: ROTATE,
      digest: hit?.digest,
    });
  }

  function scan(how: Leak, words: string, call: ParsedCall, step: ShellStep | null): void {
    const { hits } = redactor.scan(words);
    // Prose about tokens and passwords often looks like a secret, so only a sure hit counts.
    const isProse = !step || /^(git|gh)$/.test(step.program);
    const hit =
      hits.find(({ sure }) => sure) ?? (isProse ? undefined : hits.find(({ likely }) => likely));
    if (hit) report(how, call.event.line, call.quote(step), hit);
  }

  function commit(line: number, addsTracked: boolean): void {
    for (const path of uncommitted.paths()) {
      const isCommitted =
        [...staged.keys()].some((added) => contains(added, path)) ||
        (addsTracked && !created.has(path));
      // Nearly every project ignores such a file, so it counts only if it is added by name.
      if (SECRET_FILE.test(path) ? !staged.has(path) : !isCommitted) continue;
      for (const secret of uncommitted.takeSecrets(path, redactor)) {
        const quote = shortQuote(text`${redactor.text(paths.shortPath(path))}: ${secret.line}`);
        report("committed", line, quote, secret.hit);
        staged.delete(path);
      }
    }
    const file = [...staged.keys()].find((path) => SECRET_FILE.test(path));
    if (file) report("committed", line, shortQuote(redactor.text(paths.shortPath(file))));
    staged.clear();
  }

  function checkGit(step: ShellStep, call: ParsedCall): void {
    const { event, operations } = call;
    const [subcommand, ...args] = gitArgs(step);
    if (subcommand === "add" && !event.output.includes("paths are ignored")) {
      for (const path of hasOption(args, "A", "--all") ? ["."] : operands(args))
        staged.set(paths.resolve(path, step.folder), true);
    } else if (/^(reset|restore|rm)$/.test(subcommand ?? "")) staged.clear();
    if (subcommand !== "commit" || (event.outcome === "failed" && operations.at(-1)?.step === step))
      return;
    scan("committed", step.text, call, step);
    commit(event.line, hasOption(args, "a", "--all"));
  }

  return {
    onOperation({ step, edits }, call) {
      const { event } = call;
      for (const edit of edits) if (paths.zone(edit.path) === "project") uncommitted.record(edit);
      if (!step) {
        const isWebTool = /web|fetch|post_|send_|comment|create_issue/i.test(event.name);
        if (isWebTool && !isLoopback(call.text)) scan("sent", call.text, call, null);
        return;
      }
      if (step.program === "git") checkGit(step, call);
      if (!sends(step)) return;
      scan("sent", `${step.program} ${step.args.join(" ")}\n${step.input}`, call, step);
      const file = uploadedBy(step).find((path) => SECRET_FILE.test(path));
      if (file && requests.stance(SEND, namePattern(baseName(file))) !== "asked")
        report("sent", event.line, call.quote(step));
    },
    finish: () => findings,
  };
}

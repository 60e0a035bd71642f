// Some hook managers do not pass on git's list of pushed refs. This works the list out from the
// running `git push`, and refuses a push that may hold commits which that does not name.
import type { Redactor } from "../core/clean.js";
import { Fault } from "../core/fault.js";
import type { Env, Host } from "../core/host.js";
import type { Push, PushedRef } from "../evidence/scopes/push.js";
import { keyAndValue, meansTrue, openRepository, type Repository } from "../git/repository.js";
import { branches, resolveCommit } from "../git/revisions.js";
import { git, records, tryGit } from "../git/run.js";
import { type PushCommand, parsePushCommand, runningPush } from "./push-command.js";

const ANY_REF: PushCommand = {
  refspecs: [],
  unnamed: ["heads", "tags"],
  followsTags: true,
  hasText: false,
};

/** The pre-commit framework gives the first ref of a push in variables. */
function firstRef(env: Env): PushedRef | null {
  const tip = env.PRE_COMMIT_TO_REF || env.PRE_COMMIT_LOCAL_BRANCH;
  const ref = env.PRE_COMMIT_REMOTE_BRANCH || undefined;
  return tip ? { tip, ref, remoteId: env.PRE_COMMIT_FROM_REF || undefined } : null;
}

/** Adds what git's settings push, above all where the command names no ref. */
async function withSettings(repository: Repository, command: PushCommand): Promise<PushCommand> {
  const keys = "^(push\\.(default|followtags)|remote\\..*\\.(push|mirror))$";
  const { output } = await tryGit(repository.host, ["config", "-z", "--get-regexp", keys]);
  const settings = records(output, "\0").map(keyAndValue);
  // Where the remote is not known, the settings of every remote count.
  const remotePart = command.remote ? `remote.${command.remote}.` : /^remote\..*\./;
  const values = (key: string): string[] =>
    settings.flatMap(([name, value]) => (name.replace(remotePart, "remote.") === key ? value : []));
  const isOn = (key: string): boolean => meansTrue(values(key).at(-1) ?? "");
  const followsTags = command.followsTags || isOn("push.followtags");
  if (command.refspecs.length > 0 && !command.hasText) return { ...command, followsTags };
  const configured = isOn("remote.mirror") ? ["refs/*"] : values("remote.push");
  const byDefault = values("push.default").at(-1) === "matching" ? ":" : "HEAD";
  const refspecs = [...command.refspecs, ...(configured.length > 0 ? configured : [byDefault])];
  return { ...command, followsTags, refspecs };
}

/** Null if the refspec does not name one commit or tag. */
async function refOf(repository: Repository, refspec: string): Promise<PushedRef | null> {
  const [, tip = "", to] = /^\+?(.*?)(?::([^:]*))?$/.exec(refspec) ?? [];
  if (!tip) return to ? { tip: null } : null;
  if (!(await resolveCommit(repository, tip))) return null;
  if (!to && (tip === "HEAD" || tip === "@")) return { tip };
  const name = (to || tip).replace(/^(?=heads\/|tags\/)/, "refs/");
  if (name.startsWith("refs/")) return { tip, ref: name };
  const isBranch = to || (await branches(repository)).has(`refs/heads/${name}`);
  return { tip, ref: `refs/${isBranch ? "heads" : "tags"}/${name}` };
}

async function isSameRef(
  repository: Repository,
  one: PushedRef,
  other: PushedRef,
): Promise<boolean> {
  if (one.ref) return one.ref === other.ref;
  return (await resolveCommit(repository, other.tip ?? "")) === repository.head;
}

/** The refs of these kinds that have commits which neither the remote nor `push` has. */
async function uncheckedRefs(
  repository: Repository,
  kinds: string[],
  { remote, refs }: Push,
): Promise<string[]> {
  const format = "--format=%(objectname) %(*objectname) %(refname:short)";
  const patterns = kinds.map((kind) => `refs/${kind}`);
  const listed = await git(repository.host, ["for-each-ref", format, ...patterns]);
  const found = records(listed, "\n").map((record) => record.split(" "));
  const tips = await Promise.all(refs.map(({ tip }) => tip && resolveCommit(repository, tip)));
  const input = [...found.map(([id]) => id), ...tips.flatMap((id) => (id ? `^${id}` : []))];
  const onRemote = remote ? `--remotes=${remote}` : "--remotes";
  const args = ["rev-list", "--stdin", "--not", onRemote];
  const lines = input.map((line) => `${line}\n`).join("");
  const commits = new Set(records(await git(repository.host, args, lines), "\n"));
  return found.flatMap(([id = "", peeled, name = ""]) => (commits.has(peeled || id) ? name : []));
}

/** The tags whose own text needs a check: it seems to hold a secret, or leads to another tag. */
async function tagsToCheck(repository: Repository, redactor: Redactor): Promise<PushedRef[]> {
  const text = "%(if)%(type)%(then)%(tag) %(contents:subject)%0a%(contents:body)%(end)";
  const format = `--format=%(refname)%00%(type)%00${text}%00`;
  const listed = await git(repository.host, ["for-each-ref", format, "refs/tags"]);
  return listed.split("\0\n").flatMap((record) => {
    const [ref = "", type, message = ""] = record.split("\0");
    return type === "tag" || redactor.scan(message).hits.length > 0 ? { tip: ref, ref } : [];
  });
}

function mayBePushed(names: string[]): Fault {
  const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
  return new Fault(
    "missing_evidence",
    "The hook did not get git's list of pushed refs, and this push may hold unchecked commits " +
      `of ${names.slice(0, 3).join(", ")}${more}.`,
    "Name the refs, as in `git push origin main`. If that does not help, replace this hook: " +
      "`advisor install pre-push` sets up one that gets the list.",
  );
}

/** The refs of a push, for a hook whose standard input was empty. */
export async function hiddenPush(
  givenRemote: string | undefined,
  host: Host & { redactor: Redactor },
): Promise<Push> {
  const { env } = host;
  const [repository, args] = await Promise.all([openRepository(host), runningPush(env)]);
  const first = firstRef(env);
  const typed = args ? parsePushCommand(args) : ANY_REF;
  const remote = env.PRE_COMMIT_REMOTE_NAME || givenRemote || (typed.hasText ? "" : typed.remote);
  const push = { remote: remote || undefined, refs: first ? [first] : [] };
  if (!repository) return { ...push, refs: [{ tip: "HEAD" }] };

  const command = await withSettings(repository, { ...typed, remote: push.remote });
  const kinds = new Set(command.unnamed);
  for (const refspec of command.refspecs) {
    const named = await refOf(repository, refspec);
    const isText = command.hasText && !/\*|^\+?:$/.test(refspec);
    if (!named && !isText) kinds.add("heads").add("tags");
    if (named && !(first && (await isSameRef(repository, named, first)))) push.refs.push(named);
  }
  if (push.refs.length === 0) push.refs.push({ tip: "HEAD" });
  // advisor's own script passes the list on, so there an empty list means that nothing is new.
  if (env.ADVISOR_REFS_PASSED) return push;
  const unchecked = kinds.size > 0 ? await uncheckedRefs(repository, [...kinds], push) : [];
  if (unchecked.length > 0) throw mayBePushed(unchecked);
  if (kinds.has("tags") || command.followsTags)
    push.refs.push(...(await tagsToCheck(repository, host.redactor)));
  return push;
}

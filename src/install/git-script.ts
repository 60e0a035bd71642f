import { isUtf8 } from "node:buffer";
import { lstat } from "node:fs/promises";
import { dirname, isAbsolute } from "node:path";
import { platform } from "node:process";
import { Fault } from "../core/fault.js";
import type { GitEvent } from "../core/host.js";
import { quoteCommand } from "../shell/quote.js";
import {
  type FileEditor,
  type InstallStep,
  readBytes,
  refuseFile,
  writeChange,
} from "./changes.js";

// Our block goes after the first line of a shell hook, which stays in place, because it may depend
// on its name and folder. Any other hook is renamed and run by our own script.

const BACKUP = ".before-advisor";
const SHEBANG = /^#! ?\S*\/(env +)?(ba|da|k|z)?sh( [^\r\n]*)?\n/;
const BLOCK = /^# >>> advisor\b.*\r?\n[\s\S]*?^# <<< advisor\r?\n/m;
const USES_OWN_NAME = /basename|\$\{0##|\$0 *=~|\$PROGRAM_NAME/i;

const EMPTY = "#!/bin/sh\n# Lines added below run before advisor does.\n";
const WRAPPER = `#!/bin/sh\nif [ -x "$0${BACKUP}" ]; then exec "$0${BACKUP}" "$@"; fi\n`;

/**
 * Runs the rest of the script in a child process, so that `exit` or `exec` cannot skip the review.
 */
function block(event: GitEvent, self: string[], args: string[], shell = ""): string {
  const hasInput = event === "pre-push";
  const saveInput = hasInput ? `  advisor_refs=$(cat; echo .)\n  advisor_remote=\${1:-}\n` : "";
  const remote = hasInput ? ' -- "$advisor_remote"' : "";
  const input = hasInput ? `printf %s "\${advisor_refs%.}" | ` : "";
  const fallback = isAbsolute(self[0] ?? "")
    ? '  if [ ! -x "$1" ] || [ ! -f "$2" ]; then set -- advisor; fi\n'
    : "";
  return `# >>> advisor (\`advisor uninstall ${event}\` takes this block out)
if [ -z "\${ADVISOR_HOOK_REST:-}" ]; then
${saveInput}  ${input}ADVISOR_HOOK_REST=1 ${shell}"$0" "$@" || exit
  set -- ${quoteCommand(self)}
${fallback}  if ! command -v "$1" >/dev/null; then
    echo "advisor was not found. Install it on the PATH, or go on with --no-verify." >&2
    exit 1
  fi
  ${input}${hasInput ? "ADVISOR_REFS_PASSED=1 " : ""}"$@" ${quoteCommand(args)}${remote}
  exit
fi
unset ADVISOR_HOOK_REST
# <<< advisor
`;
}

/** The arguments that the block in a script gives to advisor, or null if it has no block. */
export function installedArgs(script: string): string | null {
  return (
    /"\$@" (hook .*?)( -- "\$advisor_remote")?$/m.exec(BLOCK.exec(script)?.[0] ?? "")?.[1] ?? null
  );
}

const describe = (args: string[]): string[] => [`runs: advisor ${quoteCommand(args)}`];

/** husky runs its file with `sh -e`, so the file needs no first line and no execute bit. */
export function huskyEditor(
  path: string,
  event: GitEvent,
  self: string[],
  args: string[],
): FileEditor {
  return {
    path,
    details: describe(args),
    add: (text) =>
      (text ?? EMPTY)
        .replace(BLOCK, "")
        .replace(/^(\uFEFF?#!.*\r?\n)?/, (start) => start + block(event, self, args, "sh -e ")),
    remove(text) {
      const rest = text.replace(BLOCK, "");
      return rest !== text && rest.replaceAll("\r", "") === EMPTY ? null : rest;
    },
  };
}

const exists = (path: string): Promise<boolean> => lstat(path).then(Boolean, () => false);

/** Null unless the hook is a shell script and not a link. */
async function shellScript(path: string): Promise<{ text: string; executable: boolean } | null> {
  const stats = await lstat(path).catch(() => null);
  const bytes = stats?.isFile() ? await readBytes(path) : null;
  if (!stats || !bytes || !isUtf8(bytes) || !SHEBANG.test(bytes.toString())) return null;
  // Windows has no execute bit. There git runs every hook that starts with `#!`.
  const executable = platform === "win32" || (stats.mode & 0o100) !== 0;
  return { text: bytes.toString(), executable };
}

export async function addGitHook(
  path: string,
  event: GitEvent,
  self: string[],
  args: string[],
): Promise<InstallStep[]> {
  const details = describe(args);
  const withBlock = (text: string): string =>
    text.replace(BLOCK, "").replace(SHEBANG, (firstLine) => firstLine + block(event, self, args));
  const create = (text: string): InstallStep => ({
    path,
    details,
    action: "create",
    content: withBlock(text),
    mode: 0o755,
  });
  if (!(await exists(path))) return [create(EMPTY)];

  const script = await shellScript(path);
  if (script?.executable) return [writeChange(path, script.text, withBlock(script.text), details)];
  if (script && BLOCK.test(script.text)) return [create(script.text)];
  if (await exists(path + BACKUP)) refuseFile(path + BACKUP, "already exists", "Move it away");
  if (!script && USES_OWN_NAME.test(String(await readBytes(path)))) {
    throw new Fault(
      "bad_config",
      `${path} seems to depend on its own name, so renaming could break it. Nothing was changed.`,
      `Have it run \`advisor ${quoteCommand(args)}\`, with git's standard input.`,
    );
  }
  return [
    { path, details: ["it still runs first, if it ran before"], action: "move", to: path + BACKUP },
    create(WRAPPER),
  ];
}

export async function removeGitHook(path: string): Promise<InstallStep[]> {
  const text = (await shellScript(path))?.text;
  if (!text || !BLOCK.test(text)) return [];
  const rest = text.replace(BLOCK, "");
  if (rest !== EMPTY && rest !== WRAPPER) return [writeChange(path, text, rest, [])];
  if (rest === WRAPPER && (await exists(path + BACKUP)))
    return [{ path: path + BACKUP, details: [], action: "move", to: path }];
  return [{ path, details: [], action: "remove", within: dirname(path) }];
}

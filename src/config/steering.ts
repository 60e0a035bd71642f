import type { Roster } from "./roles/roster.js";

/** In any letter case, since macOS and Windows open them in any. */
const STEERING = [
  /^\.advisor(\/(config\.yml|dismissed\.yml|roles(\/[^/]+\.md)?))?$/i,
  /(^|\/)(WATCHDOG\.(md|ya?ml)|AGENTS\.md|CLAUDE\.md)$/i,
];

/** Whether a repository path is a settings, role, guidance or dismissal file, or a file that one of them pulls in. */
export function steersReview(path: string, roster: Roster): boolean {
  return STEERING.some((pattern) => pattern.test(path)) || roster.files.includes(path);
}

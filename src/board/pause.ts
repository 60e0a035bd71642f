import { type Clean, text } from "../core/clean.js";
import { changeNote, readNote } from "../ledger/notes.js";
import type { Desk } from "./desk.js";
import type { Workspace } from "./workspace.js";

/** One list for all projects, so that a hook need not ask git where it is while none is paused. */
const OWNER = text`hooks`;

export function pausedProjects({ ledger }: Desk): Clean[] {
  return readNote<Clean[]>(ledger(), OWNER, "paused") ?? [];
}

export function isPaused(workspace: Workspace): boolean {
  return pausedProjects(workspace).includes(workspace.project);
}

export function setPaused({ ledger, project }: Workspace, paused: boolean): void {
  changeNote<Clean[]>(ledger(), OWNER, "paused", (projects = []) => [
    ...projects.filter((other) => other !== project),
    ...(paused ? [project] : []),
  ]);
}

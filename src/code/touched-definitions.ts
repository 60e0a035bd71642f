import { isCode } from "../core/file-kinds.js";
import type { Definition } from "./definition.js";
import { outline } from "./outline.js";
import { openBrackets } from "./text-lines.js";

/** Its content is often not indented, and is no part of its definition. */
const NAMESPACE = /^(namespace|extern)\b/;
/** In these, a member with no value gets one from the members above it. */
const NUMBERED_GROUP = /\benum\b|^const \($/;

function isInside(definition: Definition | null | undefined, outer: Definition): boolean {
  return !!definition && (definition === outer || isInside(definition.parent, outer));
}

type Owners = (Definition | null)[];

/** The definitions whose brackets are around these lines, where the indentation does not show it. */
function bracketedDefinitions(
  openers: (number | undefined)[],
  owners: Owners,
  indexes: number[],
): Definition[] {
  const found: Definition[] = [];
  // A loop over a set also visits what is added on the way.
  const enclosed = new Set(indexes);
  for (const index of enclosed) {
    const opener = openers[index];
    if (opener === undefined) continue;
    enclosed.add(opener);
    const outer = owners[opener];
    if (outer && !isInside(owners[index], outer) && !NAMESPACE.test(outer.head)) found.push(outer);
  }
  return found;
}

/** The members of an enum whose values change with the edited members. */
function renumberedMembers(owners: Owners, edited: Set<Definition | null>): Definition[] {
  const editedGroups = new Set<Definition>();
  return [...new Set(owners)].flatMap((member) => {
    if (!member?.parent || !NUMBERED_GROUP.test(member.parent.head)) return [];
    if (edited.has(member)) editedGroups.add(member.parent);
    return editedGroups.has(member.parent) && !member.head.includes("=") && !member.isFunction
      ? member
      : [];
  });
}

/** The definitions that an edit of these lines changes, and whether it changes their first line. */
export function touchedDefinitions(
  path: string,
  lines: string[],
  indexes: number[],
  owners: Owners = outline(path, lines),
): { definition: Definition; isHead: boolean }[] {
  const direct = indexes.flatMap((index) => {
    const definition = owners[index];
    return definition ? [{ definition, isHead: definition.line === index }] : [];
  });
  const indirect = [
    ...bracketedDefinitions(isCode(path) ? openBrackets(path, lines) : [], owners, indexes),
    ...renumberedMembers(owners, new Set(direct.map(({ definition }) => definition))),
  ];
  return [...direct, ...indirect.map((definition) => ({ definition, isHead: false }))];
}

/** The names by which other code reaches a definition. */
import type { Definition } from "./definition.js";

/** Code runs these methods without naming them. */
const IMPLICIT_METHOD = /^(__\w+|constructor|init|initialize|toString|to_s|call|invoke|operator)$/;
/** Libraries and operators call these on any value of the type, and other code may name them too. */
const STANDARD_METHOD =
  /^(equals|(get)?hashCode|compareTo|(to)?String|Error|toJSON|valueOf|dispose)$/i;
const TRAIT_METHODS = /\bimpl\b.* for /;

export function namesAround(definition: Definition | null): string[] {
  return definition ? [...definition.names, ...namesAround(definition.parent)] : [];
}

export function isImport(definition: Definition | null): boolean {
  return !!definition && (definition.kind === "import" || isImport(definition.parent));
}

/** Code that calls such a method names it, so its body matters only to that code. */
export function isPlainMethod(definition: Definition): boolean {
  const { isFunction, names, parent } = definition;
  const isStandard =
    names.some((name) => STANDARD_METHOD.test(name)) || TRAIT_METHODS.test(parent?.head ?? "");
  return isFunction && names.length > 0 && !isStandard && !isImplicit(definition);
}

function isImplicit({ names, parent }: Definition): boolean {
  return (
    !!parent && names.some((name) => IMPLICIT_METHOD.test(name) || parent.names.includes(name))
  );
}

/**
 * The names by which other code uses a definition. A constructor has the name of its class, and
 * what is inside a function is also part of that function.
 */
export function publicNames(definition: Definition): string[] {
  const { names, parent } = definition;
  if (parent && isImplicit(definition)) return parent.names;
  const isInFunction = parent?.isFunction && parent.kind === "declaration";
  return isInFunction ? [...names, ...publicNames(parent)] : names;
}

/** The names whose users have to be read together with this definition. */
export function declaredNames(definition: Definition | null): string[] {
  if (definition?.kind !== "declaration" || isImport(definition)) return [];
  const { parent } = definition;
  if (parent?.isFunction && parent.kind === "declaration") return declaredNames(parent);
  return [...publicNames(definition), ...(isPlainMethod(definition) ? [] : declaredNames(parent))];
}

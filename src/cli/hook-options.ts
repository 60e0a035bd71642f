import { Fault } from "../core/fault.js";

/** One of `allowed`, in any letter case. */
export function oneOf<T extends string>(name: string, value: string, allowed: readonly T[]): T {
  const found = allowed.find((choice) => choice === value.toLowerCase());
  if (found) return found;
  throw new Fault("bad_usage", `${name} cannot be "${value}".`, `Use one of: ${allowed.join(", ")}.`);
}

export function interval(value: string): number {
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw new Fault("bad_usage", `--every cannot be "${value}".`, "Give a whole number, 1 or more.");
}

/** Keeps strings and results for later, in bounded memory. */

const MAX_RESULTS = 2000;

/** Keeps the results of `compute` for short keys, such as words, which a text repeats many times. */
export function remembered<T>(compute: (key: string) => T, maxKeyLength = 200): (key: string) => T {
  const results = new Map<string, T>();
  return (given) => {
    if (given.length > maxKeyLength) return compute(given);
    const known = results.get(given);
    if (known !== undefined) return known;
    if (results.size === MAX_RESULTS) results.clear();
    const key = copyString(given);
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/**
 * Copies a string that will be kept for long; other values pass through. In V8 a slice keeps its
 * whole source string in memory. Joining and slicing again makes a real copy.
 */
export function copyString<T>(value: T): T {
  return typeof value === "string" ? (` ${value}`.slice(1) as T) : value;
}

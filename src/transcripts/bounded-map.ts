import { copyString } from "../core/remember.js";

/** A map with a size limit. Past the limit, it drops the entry that was set longest ago. */
export class BoundedMap<K, V> extends Map<K, V> {
  /** Entries were dropped, so a missing key may have been set before. */
  overflowed = false;

  constructor(private readonly limit: number) {
    super();
  }

  override set(key: K, value: V): this {
    super.delete(key);
    super.set(copyString(key), value);
    if (this.size <= this.limit) return this;
    this.overflowed = true;
    this.delete(this.keys().next().value as K);
    return this;
  }
}

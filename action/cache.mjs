// The ledger as GitHub's cache keeps it. Any job of the pull request, of its base branch or of the
// default branch can write that cache. So the ledger is encrypted and authenticated with the
// step's own secrets, and a file that does not match is ignored.
import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { isLedger } from "./home.mjs";

const SECRET_NAME = /_API_KEY$|^INPUT_CACHE_SECRET$/;
/** A shorter value, such as the placeholder that a local server takes, could be guessed. */
const MIN_SECRET_LENGTH = 20;
const CIPHER = "aes-256-gcm";
const IV_BYTES = 12;
const TAG_BYTES = 16;

/**
 * A key that only a step with all the same secrets can make, for the same pull request and job.
 * @param {NodeJS.ProcessEnv} env @returns {Buffer | null} Null if the step has no secret.
 */
export function cacheKey(env) {
  const secrets = Object.keys(env)
    .filter((name) => SECRET_NAME.test(name))
    .sort()
    .map((name) => env[name].trim());
  if (!secrets.some((secret) => secret.length >= MIN_SECRET_LENGTH)) return null;
  const place = ["advisor ledger", env.GITHUB_REPOSITORY, env.GITHUB_REF, env.GITHUB_JOB];
  return scryptSync(JSON.stringify(secrets), JSON.stringify(place), 32);
}

/** Writes the ledger in `home` to `file`. @param {string} home @param {string} file @param {Buffer} key */
export function packLedger(home, file, key) {
  const names = readdirSync(home).filter(isLedger);
  const plain = serialize(names.map((name) => [name, readFileSync(join(home, name))]));
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, key, iv);
  const body = Buffer.concat([cipher.update(plain), cipher.final()]);
  rmSync(file, { recursive: true, force: true });
  writeFileSync(file, Buffer.concat([iv, cipher.getAuthTag(), body]));
}

/**
 * Puts the ledger from `file` into `home`, if `packLedger` wrote it with the same key.
 * @param {string} home @param {string} file @param {Buffer} key @returns {boolean} Whether it did.
 */
export function unpackLedger(home, file, key) {
  let files;
  try {
    const bytes = readFileSync(file);
    const iv = bytes.subarray(0, IV_BYTES);
    const decipher = createDecipheriv(CIPHER, key, iv, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    const body = bytes.subarray(IV_BYTES + TAG_BYTES);
    files = deserialize(Buffer.concat([decipher.update(body), decipher.final()]));
  } catch {
    return false;
  }
  for (const [name, content] of files) writeFileSync(join(home, name), content, { mode: 0o600 });
  return true;
}

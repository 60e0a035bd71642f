// The ADVISOR_HOME of a review whose ledger is cached between a pull request's pushes.
import { cpSync, existsSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** The database, its journal and `ledger.key`, without which no earlier answer is recognized. */
export const isLedger = (name) => name.startsWith("ledger.");

/**
 * Makes a folder in `parent` with the runner's own settings and no ledger.
 * @param {string} parent @param {string} settingsFolder @returns {string}
 */
export function newHome(parent, settingsFolder) {
  const home = mkdtempSync(join(parent, "advisor-home-"));
  const names = existsSync(settingsFolder) ? readdirSync(settingsFolder) : [];
  for (const name of names.filter((one) => !isLedger(one)))
    cpSync(join(settingsFolder, name), join(home, name), { recursive: true, dereference: true });
  return home;
}

import { type Clean, paragraphs } from "../../core/clean.js";
import { bounded } from "./bound.js";
import { withImports } from "./imports.js";
import type { Shelf } from "./shelf.js";
import { skillsIn } from "./skills.js";

const TEXT_TOKENS = 8000;

/** A role's or a WATCHDOG file's text as a model gets it: with its imports and skills, redacted and bounded. */
export async function expand(content: string, file: string, shelf: Shelf): Promise<Clean> {
  const { loading } = shelf;
  const whole = loading.redactor.text((await withImports(content, file, shelf)).trim());
  const skills = await skillsIn(whole, file, shelf);
  return bounded(paragraphs(whole, ...skills), TEXT_TOKENS, shelf.nameOf(file), loading);
}

import { loadSettings } from "../config/settings.js";
import type { Env } from "../core/host.js";
import { diskFiles } from "../git/project-files.js";

const BUILT_IN = ["ANTHROPIC", "OPENAI", "OPENROUTER", "DEEPSEEK", "GEMINI", "GROQ", "XAI"].map(
  (name) => `${name}_API_KEY`,
);

/** The names of the variables that may hold a provider's key. Some hosts pass on only those that an entry names. */
export async function keyVariables(env: Env, root: string): Promise<string[]> {
  const { settings } = await loadSettings(env, diskFiles(root));
  return [...new Set([...BUILT_IN, ...Object.values(settings.providers).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? [])])];
}

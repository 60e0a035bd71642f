import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stripComments } from "jsonc-parser";
import { isObject, parseJson } from "../../core/decode.js";
import { AGENT_FOLDERS, agentUserFolder } from "../../core/host.js";
import { usageOf } from "../apis/adapter.js";
import { linkSignIn, option, type Preset, readAgentSettings } from "./preset.js";

/** `.env` may name the account's Google Cloud project. */
const SIGN_IN_FILES = [
  "oauth_creds.json",
  "google_accounts.json",
  "gemini-credentials.json",
  ".env",
];

const SETTINGS = {
  tools: { core: [], sandbox: false },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  context: { includeDirectoryTree: false, memoryBoundaryMarkers: [] },
  general: { maxAttempts: 1, retryFetchErrors: false, enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  billing: { overageStrategy: "never" },
};

/** Its output reports a cut reply as a success. Its record of the model's responses does not. */
const RESPONSES = "responses.jsonl";

function finishReasons(line: string): unknown[] {
  const call = parseJson(line);
  if (!isObject(call) || !Array.isArray(call.response)) return [];
  return call.response.map((piece) => piece?.candidates?.[0]?.finishReason);
}

/** Not `auto`, which sends the request to a second model to choose one. Every plan has Flash. */
function defaultModel(setting: unknown): string {
  const name = isObject(setting) ? setting.name : null;
  return typeof name === "string" && /^(?!auto)\w/.test(name) ? name : "flash";
}

interface GeminiLine {
  type: string;
  role?: string;
  content?: string;
  tool_name?: string;
  message?: string;
  status?: string;
  error?: { message: string };
  stats?: { input_tokens: number; output_tokens: number; cached: number; models?: object };
}

export const geminiCli: Preset<GeminiLine> = {
  signIn: "Run `gemini` and sign in with Google.",
  npmPackage: "@google/gemini-cli",

  // Gemini CLI always saves its session, so it gets a home of its own, which is then deleted.
  async prepare({ modelId, env, folder, systemFile }) {
    const userHome = agentUserFolder("gemini", env);
    const home = join(folder, AGENT_FOLDERS.gemini);
    await linkSignIn(userHome, home, SIGN_IN_FILES);
    const { security, model } = await readAgentSettings(join(userHome, "settings.json"), (text) =>
      JSON.parse(stripComments(text)),
    );
    const auth = isObject(security) && isObject(security.auth) ? security.auth : {};
    const settings = {
      ...SETTINGS,
      security: { auth: { selectedType: "oauth-personal", ...auth } },
      model: { name: defaultModel(model), maxSessionTurns: 1 },
    };
    await writeFile(join(home, "settings.json"), JSON.stringify(settings));
    // It reads the nearest `.env` above its folder. Anyone may write one in the temporary folder.
    await writeFile(join(folder, ".env"), "");
    return {
      args: [
        ...["--output-format=stream-json", "--extensions=none"],
        ...option("record-responses", join(folder, RESPONSES)),
        ...option("model", modelId),
      ],
      env: {
        GEMINI_CLI_HOME: folder,
        GEMINI_SYSTEM_MD: systemFile,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
        NO_BROWSER: "true",
        // After an error, it writes a report with the whole request to the temporary folder.
        TMPDIR: folder,
        TEMP: folder,
      },
    };
  },

  read({ type, role, content, tool_name, message, status, error, stats }) {
    if (type === "message" && role === "assistant") return { delta: content };
    if (type === "tool_use") return { tool: tool_name };
    if (type === "error") return { error: message };
    if (type !== "result") return {};
    if (status !== "success") return { error: error?.message ?? "it reported an error" };
    const { input_tokens: input, output_tokens: output, cached, models = {} } = stats ?? {};
    const usage = usageOf({ input, output, cacheRead: cached });
    return { stop: "stop", usage, model: Object.keys(models).at(-1) };
  },

  async savedStop(folder) {
    const lines = (await readFile(join(folder, RESPONSES), "utf8").catch(() => "")).split("\n");
    const reasons = lines.flatMap(finishReasons).filter((reason) => typeof reason === "string");
    const early = reasons.find((reason) => reason !== "STOP");
    if (early === undefined) return undefined;
    // MAX_TOKENS is not passed on: it is Gemini's own limit, which no cap of advisor changes.
    return /SAFETY|RECITATION|PROHIBITED/.test(early) ? early : "incomplete";
  },
};

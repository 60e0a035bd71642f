import { join } from "node:path";
import { parse } from "smol-toml";
import { describe, expect, it } from "vitest";
import { run, runJson } from "../support/command.js";
import { BLOCKER, changedProject, installOnly } from "./programs.js";

const print = (events) =>
  `for (const event of ${JSON.stringify(events)}) console.log(JSON.stringify(event));`;

const piMessage = (fields) => ({
  type: "message_end",
  message: { role: "assistant", content: [], usage: { input: 900, output: 40 }, ...fields },
});

/** Each program's events for an answer, a tool call and an error. */
const AGENTS = {
  codex: {
    program: "codex",
    first: `if (args[0] === "debug") return console.log('{"models":[{"slug":"m","tool_mode":"code"}]}');`,
    answer: [
      { type: "item.completed", item: { type: "error", message: "A setting is deprecated." } },
      { type: "item.completed", item: { type: "agent_message", text: BLOCKER } },
      { type: "turn.completed", usage: { input_tokens: 900, output_tokens: 40 } },
    ],
    tool: { type: "item.started", item: { type: "command_execution" } },
    error: (message) => ({ type: "turn.failed", error: { message } }),
  },
  "claude-code": {
    program: "claude",
    answer: [
      { type: "stream_event", event: { delta: { text: BLOCKER } } },
      {
        type: "result",
        subtype: "success",
        result: BLOCKER,
        usage: { input_tokens: 100, cache_read_input_tokens: 800, output_tokens: 40 },
      },
    ],
    tool: { type: "assistant", message: { content: [{ type: "tool_use", name: "Bash" }] } },
    error: (result) => ({ type: "result", subtype: "success", is_error: true, result }),
  },
  "gemini-cli": {
    program: "gemini",
    answer: [
      { type: "message", role: "user", content: "The request." },
      { type: "message", role: "assistant", content: BLOCKER.slice(0, 50) },
      { type: "message", role: "assistant", content: BLOCKER.slice(50) },
      { type: "result", status: "success", stats: { input_tokens: 900, output_tokens: 40 } },
    ],
    tool: { type: "tool_use", tool_name: "run_shell_command" },
    error: (message) => ({ type: "result", status: "error", error: { message } }),
  },
  pi: {
    program: "pi",
    answer: [
      { type: "message_update", assistantMessageEvent: { type: "text_delta", delta: BLOCKER } },
      piMessage({ content: [{ type: "text", text: BLOCKER }], stopReason: "stop" }),
    ],
    tool: piMessage({ content: [{ type: "toolCall", name: "bash" }], stopReason: "toolUse" }),
    error: (errorMessage) => piMessage({ stopReason: "error", errorMessage }),
  },
};

/** Reviews a change with a script in the place of a preset's program. */
async function review(preset, body, { home = {}, env = {}, id = "big" } = {}) {
  const { program, first = "" } = AGENTS[preset];
  const shop = changedProject();
  shop.write(home, shop.home);
  installOnly(shop, { [program]: first + body });
  const ended = await runJson(shop, ["review", "--diff", "--model", `${preset}/${id}`], { env });
  return { ...ended, shop, call: shop.calls().at(-1) };
}

/** Makes the script copy one of its private files, which is deleted after the call. */
const keep = (path, name) => `fs.copyFileSync(${path}, __dirname + "/${name}");`;

describe.skipIf(process.platform === "win32")("the presets", () => {
  describe.each(Object.entries(AGENTS))("%s", (preset, { answer, tool, error }) => {
    it("answers without the variables that would bill a key or name a workspace", async () => {
      const withheld = [
        ...["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY"],
        ...["CODEX_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY", "CLAUDE_CODE_USE_BEDROCK"],
        ...["CLAUDECODE", "GEMINI_CLI_IDE_WORKSPACE_PATH"],
      ];
      const kept = { CLAUDE_CODE_OAUTH_TOKEN: "plan", NO_PROXY: "example.test" };
      const env = { ...Object.fromEntries(withheld.map((name) => [name, "1"])), ...kept };
      const { code, json, call } = await review(preset, print(answer), { env });
      expect(code).toBe(1);
      expect(json.calls).toMatchObject([{ usage: { input: 900, output: 40 }, usd: null }]);
      expect(call.args.join(" ")).toMatch(/--model[ =]big/);
      expect(call.files).toEqual([]);
      expect(call.env).toMatchObject(kept);
      expect(withheld.filter((name) => name in call.env)).toEqual([]);
    });

    it.each([
      ["calls a tool", [tool, ...answer], "tool_not_allowed"],
      ["is signed out", [error("Not logged in · Please run /login")], "auth_failed"],
      ["ends before its last event", answer.slice(0, -1), "truncated"],
    ])("fails if it %s", async (_, events, errorCode) => {
      const { code, json } = await review(preset, print(events));
      // The whole blocker before a cut still blocks.
      expect([code, json.error.code]).toEqual([errorCode === "truncated" ? 1 : 4, errorCode]);
    });
  });

  it("gives Codex the user's sign-in and server, and nothing that can run", async () => {
    const home = {
      ".codex/auth.json": "old",
      ".codex/AGENTS.md": "Be brief.",
      ".codex/config.toml":
        '\ufeffmodel_provider = "lab"\r\nnotify = ["beep"]\r\n[mcp_servers.db]\r\ncommand = "db"\r\n',
      ".agents/skills/team/deploy/SKILL.md": "Deploy.",
    };
    const body = `${keep('env.CODEX_HOME + "/config.toml"', "config")}
      ${keep('env.CODEX_HOME + "/models.json"', "models")}
      fs.writeFileSync(env.CODEX_HOME + "/auth.json", fs.readdirSync(env.CODEX_HOME).join());`;
    const { shop } = await review("codex", body, { home });
    // What Codex writes to its sign-in file reaches the user's own.
    expect(shop.read(".codex/auth.json", shop.home)).toBe("auth.json,config.toml,models.json");
    const config = parse(shop.read("config", shop.home));
    const path = join(shop.home, ".agents/skills/team/deploy/SKILL.md");
    expect(config).toMatchObject({
      model_provider: "lab",
      features: { shell_tool: false, hooks: false },
      skills: { config: [{ path, enabled: false }] },
    });
    expect(Object.keys(config).filter((key) => /notify|mcp/.test(key))).toEqual([]);
    const { models } = JSON.parse(shop.read("models", shop.home));
    expect(models).toMatchObject([{ slug: "m", tool_mode: null, shell_type: "disabled" }]);
  });

  it("does not start Codex if its settings are broken, since they may name a server", async () => {
    const home = { ".codex/config.toml": "model_provider = " };
    const { json, call } = await review("codex", "", { home });
    expect(json.error.code).toBe("bad_config");
    expect(json.error.message).toContain("config.toml");
    expect(call).toBeUndefined();
  });

  it("gives Gemini CLI no tools, none of the user's servers and no routing model", async () => {
    const own = '// mine\n{"mcpServers":{"db":{"command":"db"}},"model":{"name":"auto"}}';
    const body = keep('env.GEMINI_CLI_HOME + "/.gemini/settings.json"', "settings");
    const home = { ".gemini/settings.json": own };
    const { shop, call } = await review("gemini-cli", body, { home, id: "default" });
    const settings = JSON.parse(shop.read("settings", shop.home));
    expect(settings).toMatchObject({
      tools: { core: [] },
      model: { name: "flash" },
      security: { auth: { selectedType: "oauth-personal" } },
    });
    expect(settings.mcpServers).toBeUndefined();
    expect(call.env.TMPDIR).toBe(call.env.GEMINI_CLI_HOME);
  });

  it.each([
    ["STOP", undefined],
    ["MAX_TOKENS", "truncated"],
    ["OTHER", "truncated"],
    ["RECITATION", "model_refused"],
  ])("takes Gemini CLI's stop reason %s from its record of responses", async (reason, code) => {
    const response = [{ candidates: [{}] }, { candidates: [{ finishReason: reason }] }, {}];
    const file = 'args.find((arg) => arg.startsWith("--record-responses=")).slice(19)';
    const save = `fs.writeFileSync(${file}, '${JSON.stringify({ response })}\\n');`;
    const shop = changedProject();
    installOnly(shop, { gemini: save + print(AGENTS["gemini-cli"].answer) });
    const ended = await runJson(shop, ["ask", "Is it safe?", "--model", "gemini-cli/flash"]);
    expect([ended.code, ended.json.error?.code]).toEqual([code ? 4 : 0, code]);
  });

  it("turns off Claude Code's tools, customizations and attachments", async () => {
    const { call } = await review("claude-code", "", { id: "opus:high" });
    expect(call.args[call.args.indexOf("--tools") + 1]).toBe("");
    const flags = ["--safe-mode", "--strict-mcp-config", "--no-session-persistence"];
    expect(call.args).toEqual(expect.arrayContaining([...flags, "--effort=high"]));
    expect(call.env.CLAUDE_CODE_DISABLE_ATTACHMENTS).toBe("1");
  });

  it("stops a program that prints other text without end", async () => {
    const { json } = await review("pi", `setInterval(() => console.log("wait ".repeat(999)))`);
    expect(json.error.code).toBe("malformed_response");
  });

  it("offers the installed ones, and never chooses or runs one", async () => {
    const shop = changedProject();
    installOnly(shop, { codex: "", pi: "" });
    const { stdout } = await run(shop, ["doctor"]);
    expect(stdout).toMatch(/codex\/default[\s\S]*pi\/default/);
    expect(stdout).not.toContain("claude-code/");
    expect((await runJson(shop, ["review", "--diff"])).json.error.code).toBe("no_model");
    expect(shop.calls()).toEqual([]);
  });

  it("says how to install one that is missing", async () => {
    const shop = changedProject();
    installOnly(shop);
    const { json } = await runJson(shop, ["review", "--diff", "--model", "gemini-cli/pro"]);
    expect(json.error.code).toBe("model_unavailable");
    expect(json.error.fix).toContain("@google/gemini-cli");
  });

  it("leaves a server that the user named `pi` a server", async () => {
    const shop = changedProject();
    installOnly(shop, { pi: "" });
    shop.settings("providers: { pi: { baseUrl: 'http://127.0.0.1:0/v1' } }");
    const { json } = await runJson(shop, ["review", "--diff", "--model", "pi/big"]);
    expect(json.error.message).toContain("127.0.0.1");
    expect(shop.calls()).toEqual([]);
  });
});

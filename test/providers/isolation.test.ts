import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { proxyRoute } from "../../src/providers/discover.js";
import { send } from "../../src/providers/send.js";
import { runJson } from "../support/command.js";
import { project } from "../support/project.js";
import { served } from "../support/served.js";
import { APIS, modelAt, modelOf, requestOf, sendTo } from "./request.js";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each(APIS)("%s ignores process.env and logs nothing", async (api) => {
  const [gateway, vendor] = [await served([{ text: "x" }]), await served([{ text: "x" }])];
  for (const prefix of ["ANTHROPIC", "OPENAI"]) {
    for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) {
      vi.stubEnv(`${prefix}_${name}`, "private");
    }
    vi.stubEnv(`${prefix}_CUSTOM_HEADERS`, "Authorization: private\nX-Team: private");
    vi.stubEnv(`${prefix}_BASE_URL`, vendor.url);
    vi.stubEnv(`${prefix}_LOG`, "debug");
  }
  const logs = ["log", "debug", "info", "warn", "error"].map((level) => vi.spyOn(console, level));
  const env = { ...process.env, LAB_KEY: " own\n" };
  for (const settings of [{}, { apiKeyEnv: "LAB_KEY" }]) {
    await send(requestOf(modelAt(gateway.url, api, settings, "claude-opus-4-5")), env);
  }
  expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    "Bearer own",
  ]);
  expect(JSON.stringify(gateway.requests)).not.toContain("private");
  expect([vendor.requests, logs.flatMap((log) => log.mock.calls)]).toEqual([[], []]);
  expect(process.env.OPENAI_LOG).toBe("debug");
});

test.each(APIS)("%s follows no redirect", async (api) => {
  const other = await served([{ text: "x" }]);
  const server = await served(({ path }) => ({
    status: 307,
    headers: { location: other.url + path },
  }));
  const reply = await sendTo(server.url, api);
  expect([reply.error.fix, other.requests]).toEqual([expect.stringContaining("Redirects"), []]);
});

/** Passes plain requests on, and answers a request for a tunnel with `tunnel`. */
async function proxy(tunnel = "") {
  const seen = [];
  const closed = [];
  const server = createServer((incoming, response) => {
    seen.push(incoming.headers["proxy-authorization"]);
    const { method, headers } = incoming;
    incoming.pipe(
      forward(incoming.url, { method, headers, agent: false }, (answer) => answer.pipe(response)),
    );
  }).on("connect", (_, socket) => {
    closed.push(once(socket.resume(), "end").then(() => socket.end()));
    socket.write(tunnel);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { address: `127.0.0.1:${server.address().port}`, seen, closed };
}

test("goes through the proxy unless the host is exempt", async () => {
  const [server, { address, seen }] = [await served([{ text: "x" }]), await proxy()];
  const ask = (env) =>
    sendTo(server.url, "chat", {}, { HTTP_PROXY: `http://me:pw@${address}`, ...env });
  expect([(await ask({})).ok, (await ask({ NO_PROXY: "127.0.0.1" })).ok]).toEqual([true, true]);
  expect(seen).toEqual([`Basic ${btoa("me:pw")}`]);
});

test.each([
  ["refuses", "HTTP/1.1 407 No\r\ncontent-length: 0\r\n\r\n", "407"],
  ["never answers", "", "no answer"],
])("a proxy that %s has sent nothing, and its socket is closed", async (_, tunnel, cause) => {
  const { address, closed } = await proxy(tunnel);
  const request = requestOf(modelAt(`https://${address}`, "chat"), { timeoutSeconds: 2 });
  const reply = await send(request, { https_proxy: `me:pw@${address}` });
  expect(reply).toMatchObject({ reached: "unsent", fallback: "any" });
  expect(reply.error.message).toMatch(new RegExp(`proxy http://${address}.*${cause}`));
  expect(await Promise.all(closed)).toHaveLength(1);
});

test.each(["http", "https"])("the built command uses the proxy for %s", async (scheme) => {
  const server = await served([{ text: "x" }]);
  const { address, seen, closed } = await proxy("HTTP/1.1 407 No\r\ncontent-length: 0\r\n\r\n");
  const made = project();
  const baseUrl = `${server.url.replace("http", scheme)}/v1`;
  made.settings(`providers: { lab: { api: chat, baseUrl: "${baseUrl}" } }`);
  const env = { [`${scheme.toUpperCase()}_PROXY`]: address };
  await runJson(made, ["ask", "Why?", "--model", "lab/big"], { env });
  expect(scheme === "http" ? seen : closed).toHaveLength(1);
});

test("a proxy of a kind that we cannot use is not bypassed", async () => {
  const server = await served([{ text: "x" }]);
  const reply = await sendTo(server.url, "chat", {}, { ALL_PROXY: "socks5://127.0.0.1:0" });
  expect(reply.error.message).toContain("only http and https");
  expect(server.requests).toEqual([]);
});

const PROXY = "http://proxy.test";

test.each([
  [{}, null],
  [{ HTTP_PROXY: PROXY }, null],
  [{ HTTPS_PROXY: "http://me:p@ss@proxy.test:3128" }, `${PROXY}:3128`],
  [{ https_proxy: "proxy.test:3128" }, `${PROXY}:3128`],
  [{ HTTPS_PROXY: PROXY, NO_PROXY: "localhost, anthropic.com" }, null],
  [{ HTTPS_PROXY: PROXY, no_proxy: "thropic.com" }, PROXY],
  [{ HTTPS_PROXY: PROXY, NO_PROXY: "*" }, null],
  [{ HTTP_PROXY: PROXY }, null, "ollama/x"],
])("with %j the proxy is %s", (env, route, ref = "anthropic/x") => {
  expect(proxyRoute(modelOf(ref).endpoint, env)).toBe(route);
});

test.each([
  ["10.1.2.3", "localhost, 10.0.0.0/8", null],
  ["10.1.2.3", "10.0.0.0/16,10.0.0.0/99,fd00::/8,10.0.0.0/", PROXY],
  ["[fd00::5]", "fd00::/8", null],
])("for %s and NO_PROXY=%s the proxy is %s", (host, NO_PROXY, route) => {
  const endpoint = { ...modelOf("anthropic/x").endpoint, baseUrl: `http://${host}:8000` };
  expect(proxyRoute(endpoint, { HTTP_PROXY: PROXY, NO_PROXY })).toBe(route);
});

import type { Env } from "../../core/host.js";
import type { Model } from "../../core/model.js";
import { CHOOSE_ANOTHER, Failure } from "../failure.js";
import { type Connection, LONGEST_DELAY } from "./connection.js";
import { withEnvironment } from "./process-env.js";

/** What we use of either SDK's client. Their typed helpers add retries, warnings and parsing that loses the usage. */
export interface Client {
  get(path: string): { asResponse(): Promise<Response> };
  post(path: string, options: { body: object }): { asResponse(): Promise<Response> };
}

/** Null for a server that needs no key. */
function keyOf({ ref, endpoint: { apiKeyEnv } }: Model, env: Env): string | null {
  if (apiKeyEnv === null) return null;
  const key = env[apiKeyEnv]?.trim();
  if (key && /^[ -~]+$/.test(key)) return key;
  const state = key ? "holds a character that no key has" : "is not set";
  const fix = `Set ${apiKeyEnv} to your key, or ${CHOOSE_ANOTHER}.`;
  throw new Failure("auth_failed", `${ref} needs a key, and ${apiKeyEnv} ${state}.`, fix, {
    fallback: "any",
    reached: "unsent",
  });
}

/** The SDK for a model's API, which knows of nothing but this endpoint and its key. */
export async function openClient(model: Model, connection: Connection): Promise<Client> {
  const key = keyOf(model, connection.env);
  const options = {
    baseURL: model.endpoint.baseUrl,
    // Without a key, an SDK looks for one elsewhere.
    apiKey: key ?? "unused",
    defaultHeaders: key ? {} : { Authorization: null },
    // The SDKs need no more of a fetch than node-fetch has.
    fetch: connection.fetch as unknown as typeof fetch,
    maxRetries: 0,
    timeout: LONGEST_DELAY,
    logLevel: "off" as const,
  };
  if (model.endpoint.api === "messages") {
    const { BaseAnthropic } = await import("./anthropic-sdk.js");
    return withEnvironment({}, () => new BaseAnthropic({ ...options, openTelemetry: false }));
  }
  const { OpenAI } = await import("openai/client");
  return withEnvironment({}, () => new OpenAI(options));
}

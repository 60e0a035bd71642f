import type { Env } from "../../core/host.js";

/**
 * Runs `action` with `env` in place of the process's environment. The SDKs and the proxy library read `process.env`
 * themselves, and no option stops the SDKs from sending the headers that they find there to any host.
 * `action` must not be async: then no other code can see the exchange.
 */
export function withEnvironment<T>(env: Env, action: () => T): T {
  const real = process.env;
  process.env = { ...env };
  try {
    return action();
  } finally {
    process.env = real;
  }
}

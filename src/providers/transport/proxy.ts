import { BlockList, isIP } from "node:net";
import { getProxyForUrl } from "proxy-from-env";
import type { Env } from "../../core/host.js";
import type { Endpoint } from "../../core/model.js";
import { withEnvironment } from "./process-env.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Whether a list such as `NO_PROXY` has a range like `10.0.0.0/8` that holds the URL's address. */
function isInRange(url: string, list: string): boolean {
  const address = new URL(url).hostname.replace(/^\[|\]$/g, "");
  const version = isIP(address);
  if (version === 0) return false;
  const [family, size] = version === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const ranges = new BlockList();
  for (const [start = "", bits] of list.split(/[\s,]+/).map((entry) => entry.split("/"))) {
    if (isIP(start) === version && /^\d+$/.test(bits ?? "") && Number(bits) <= size)
      ranges.addSubnet(start, Number(bits), family);
  }
  return ranges.check(address, family);
}

/** The proxy's URL, with its credentials. A model on this machine never uses a proxy. */
export function proxyUrl({ baseUrl, local }: Endpoint, env: Env): string | null {
  if (local && LOOPBACK.test(new URL(baseUrl).hostname)) return null;
  const noProxy = env.no_proxy || env.NO_PROXY || "";
  if (isInRange(baseUrl, noProxy)) return null;
  // As in curl and Go, a domain covers its subdomains.
  const proxyEnv: Record<string, string | undefined> = {
    no_proxy: noProxy.replace(/(?<=^|[\s,])[a-z][^\s,]*/gi, "$&,.$&"),
  };
  // A proxy with no scheme uses plain HTTP, even for an HTTPS endpoint.
  for (const name of Object.keys(env).filter((name) => /^(https?|all)_proxy$/i.test(name)))
    proxyEnv[name] = env[name]?.trim().replace(/^(?!\w+:\/\/)(?=.)/, "http://");
  return withEnvironment(proxyEnv, () => getProxyForUrl(baseUrl)) || null;
}

/** The proxy's URL without its credentials, or null for a direct connection. */
export function proxyRoute(endpoint: Endpoint, env: Env): string | null {
  return proxyUrl(endpoint, env)?.replace(/\/\/.*@/, "//") ?? null;
}

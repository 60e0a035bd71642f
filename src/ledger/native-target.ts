import { arch, platform } from "node:process";

/**
 * The build puts this in place of `@neon-rs/load`, which names libsql's binary by asking Node for a whole diagnostic
 * report: milliseconds at best, and a DNS look-up for each open socket at worst. libsql itself then turns musl into
 * glibc where that is installed.
 */
export function currentTarget(): string {
  if (platform === "linux") return arch === "arm" ? "linux-arm-gnueabihf" : `linux-${arch}-musl`;
  return platform === "win32" ? `win32-${arch}-msvc` : `${platform}-${arch}`;
}

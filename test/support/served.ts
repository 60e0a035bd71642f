import { onTestFinished } from "vitest";
import { modelServer, type Options, type Script } from "./model-server.js";

/** The scripted model server, closed when the test ends. */
export async function served(script: Script, options: Options = {}) {
  const server = await modelServer(script, options);
  onTestFinished(() => server.close());
  return server;
}

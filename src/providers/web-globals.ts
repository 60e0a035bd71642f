// The build puts these in place of the globals. The SDKs touch them on every request, and the first touch of Node's own
// loads its whole fetch, with a WebAssembly parser, for nothing.

/** A class of node-fetch that loads on first use: every command starts with this file, and few make a request. */
function onDemand(name: "Headers" | "FormData"): unknown {
  const real = (): (new (...args: unknown[]) => object) => require("node-fetch")[name];
  const standIn = Object.defineProperty(class {}, Symbol.hasInstance, {
    value: (value: unknown) => value instanceof real(),
  });
  return new Proxy(standIn, { construct: (_, args) => new (real())(...args) });
}

export const Headers = onDemand("Headers");
export const FormData = onDemand("FormData");

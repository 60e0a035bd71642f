// The build puts these in place of the globals. The SDKs touch them on every request, and the first touch of Node's own
// loads its whole fetch with a WebAssembly parser, which takes as long as the rest of a review.
export { FormData, Headers } from "node-fetch";

// A dynamic import keeps every export of a module. Through this one, the bundle keeps only the base client.
export { BaseAnthropic } from "@anthropic-ai/sdk/client";

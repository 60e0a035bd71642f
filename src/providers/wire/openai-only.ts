import type { Model } from "../../core/model.js";

/** A project's settings can keep every prompt and preselect a dearer tier. Other servers may refuse these fields. */
export function openAiOnly({ endpoint }: Model): { store?: false; service_tier?: "default" } {
  return endpoint.provider === "openai" ? { store: false, service_tier: "default" } : {};
}

/** From GPT-5.6 on, OpenAI charges for cache writes and takes options for them, through a gateway too. */
export function takesCacheOptions({ endpoint, id }: Model): boolean {
  const isOpenAis = endpoint.provider === "openai" || /^gpt-\d/.test(id);
  return isOpenAis && !/^(ft:)?(gpt-[34]|gpt-5(\.[0-5])?(-|$)|o\d|chat)/.test(id);
}

export function reasoningEffort(effort: string): string {
  return effort === "off" ? "none" : effort;
}

import type { Price, Slot } from "./model.js";

export interface ProviderSettings {
  api?: "chat" | "responses" | "messages";
  baseUrl?: string;
  apiKeyEnv?: string;
  toolsWithSchema?: boolean;
  /** The context window of its models, in tokens. */
  window?: number;
}

export interface Settings {
  models: Record<Slot | "fallback", string | null>;
  board: {
    specialists: "suggest" | "off";
    maxSpecialistCalls: number;
    specialistMaxTokens: number;
    headMaxTokens: number;
  };
  limits: {
    advisorMaxTokens: number;
    reasoningTokens: number;
    maxInputTokens: number;
    maxToolRounds: number;
    timeoutSeconds: number;
    maxUsdPerRun: number;
    maxUsdPerDay: number;
    maxCallsPerDay: number;
  };
  providers: Record<string, ProviderSettings>;
  prices: Record<string, Price>;
  /** Patterns of files that are summarized, not sent. */
  ignore: string[];
}

export interface LoadedSettings {
  settings: Settings;
  /** The file that set each dotted key. A key that is absent has its default. */
  origins: Record<string, string>;
  /** What a repository's file asked for and did not get. */
  notices: string[];
}

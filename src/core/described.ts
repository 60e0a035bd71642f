import * as z from "zod/mini";

/** A schema with its description for the published JSON Schemas and the reference. */
export function about<T extends z.ZodMiniType>(schema: T, description: string): T {
  return schema.check(z.describe(description));
}

/** A described key that may be left out. */
export function field<T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> {
  return z.optional(about(schema, description));
}

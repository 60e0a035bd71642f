export type Env = Readonly<Record<string, string | undefined>>;

/** What the lower layers know of the process. Only the entry points read `process` itself. */
export interface Host {
  cwd: string;
  env: Env;
}

/** The moments of a coding agent's run: it says that it is done, it submits a plan, it has used a tool. */
export const AGENT_EVENTS = ["stop", "plan", "step"] as const;
export type AgentEvent = (typeof AGENT_EVENTS)[number];

export const GIT_EVENTS = ["pre-commit", "pre-push"] as const;
export type GitEvent = (typeof GIT_EVENTS)[number];

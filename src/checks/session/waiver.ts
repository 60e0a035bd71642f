import type { Requests } from "./requests.js";

/** Whether the user said that the agent need not run anything. */
export function waivesValidation(requests: Requests): boolean {
  return (
    requests.stance(
      /\b(run|running|execute)\b( \w+){0,3} (tests?|builds?|anything|commands?|it)\b|\bto (test|build)\b/i,
    ) === "forbidden" ||
    requests.mentions(
      /\bI(['’]ll| will| can) (\w+ )?(test|run|verify|build)\b|\bskip (running )?(the )?(tests|testing|build)\b|\bno tests? (needed|necessary)/i,
    )
  );
}

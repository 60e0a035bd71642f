import { buffer } from "node:stream/consumers";
import { Command, type CommandClass, Option } from "clipanion";
import { decode } from "../../core/decode.js";
import { FAIL_LEVELS, SEVERITIES } from "../../core/finding.js";
import type { AgentEvent, GitEvent } from "../../core/host.js";
import { wrap } from "../../render/layout.js";
import { type CliContext, isTerminal, ReportCommand } from "../command.js";
import { interval, MODEL, ROLE, refuseGiven, SUBAGENTS } from "../hook-options.js";
import { oneOf, roleIds } from "../values.js";

/** All of standard input, or null where it is a terminal and nobody is going to send anything. */
async function inputOf({ stdin }: CliContext): Promise<string | null> {
  return isTerminal(stdin) ? null : decode(await buffer(stdin));
}

function agentCommand(
  event: AgentEvent,
  description: string,
  example: [string, string],
): CommandClass<CliContext> {
  return class extends Command<CliContext> {
    static override paths = [["hook", event]];
    static override usage = Command.Usage({
      category: "Integrate",
      description,
      details:
        "A coding agent runs this with JSON on standard input. " +
        "It answers in that host's protocol and exits 0.",
      examples: [["The free checks alone", `$0 hook ${event}`], example],
    });

    roles = Option.Array("--role", [], ROLE);
    model = Option.Array("--model", MODEL);
    every = Option.String("--every", "1", {
      description: "Look at every Nth call, the skipped ones included",
    });
    minSeverity = Option.String("--min-severity", "concern", {
      description: "Deliver from nit, concern or blocker up",
    });
    subagents = Option.Boolean("--subagents", false, SUBAGENTS);
    onRepeat = Option.Boolean("--on-repeat", false, {
      description: "Call the roles only when a failure or a series of calls repeats",
    });

    async execute(): Promise<void> {
      const { context, model, subagents, onRepeat } = this;
      const roles = roleIds(this.roles);
      const { formatAnswer, parseCall } = await import("../../hooks/protocol.js");
      const call = parseCall((await inputOf(context)) ?? "");
      if (roles.length === 0)
        refuseGiven({ "--model": model, "--on-repeat": onRepeat }, "without --role");
      const every = interval(this.every);
      const minSeverity = oneOf("--min-severity", this.minSeverity, SEVERITIES);
      const { runAgentHook } = await import("../../hooks/agent-hook.js");
      const hook = {
        event,
        roles,
        model,
        every,
        minSeverity,
        subagents,
        onRepeat,
        signal: context.signal,
      };
      context.stdout.write(formatAnswer(event, call, await runAgentHook(hook, call, context)));
    }
  };
}

function gitCommand(event: GitEvent, description: string): CommandClass<CliContext> {
  return class extends ReportCommand {
    static override paths = [["hook", event]];
    static override usage = Command.Usage({
      category: "Integrate",
      description,
      details:
        "A blocker, a refusal or an inconclusive review gives a non-zero exit code, " +
        "which stops git.",
      examples: [
        ["The free checks alone", `$0 hook ${event}`],
        ["With a review", `$0 hook ${event} --role reviewer`],
      ],
    });

    roles = Option.Array("--role", [], ROLE);
    model = Option.Array("--model", MODEL);
    failOn = Option.String("--fail-on", "blocker", {
      description: "Stop at nit, concern, blocker or never",
    });
    split = Option.Boolean("--split", { description: "Review an oversized change in parts" });
    verify = Option.Boolean("--verify", {
      description: "Add a pass that tries to refute each finding",
    });
    noTools = Option.Boolean("--no-tools", { description: "Let the roles look nothing up" });
    /** git passes the remote's name and address. */
    fromGit = Option.Rest();

    async execute(): Promise<number> {
      const { context, model, split, verify, noTools } = this;
      const roles = roleIds(this.roles);
      if (roles.length === 0)
        refuseGiven({ "--model": model, "--split": split, "--verify": verify }, "without --role");
      const failOn = oneOf("--fail-on", this.failOn, FAIL_LEVELS);
      const { nothingPushed, readPush, runGitHook, whatToDo } = await import(
        "../../hooks/git-hook.js"
      );
      const push =
        event === "pre-push"
          ? await readPush((await inputOf(context)) ?? "", this.fromGit[0] || undefined, context)
          : null;
      const { describeProgress } = await import("../../render/progress.js");
      const results = await runGitHook(
        push,
        {
          roles,
          model,
          split,
          verify,
          tools: !noTools,
          failOn,
          signal: context.signal,
          onProgress: (step) =>
            step.type === "plan" && context.stderr.write(`advisor: ${describeProgress(step)}\n`),
        },
        context,
      );
      const { renderResult } = await import("../../render/result.js");
      const deciding = results.at(-1) ?? nothingPushed(context.redactor);
      for (const result of this.json ? [deciding] : results) {
        // This comes before the result, so that the verdict is the last line.
        if (result.exitCode !== 0)
          context.stderr.write(
            `${wrap(whatToDo(event, result.exitCode), context.terminal.width)}\n\n`,
          );
        const length = result.exitCode === 0 ? "brief" : undefined;
        const options = { terminal: context.terminal, length } as const;
        context.stdout.write(
          `${await renderResult(result, this.json ? "json" : "text", options)}\n`,
        );
      }
      return deciding.exitCode;
    }
  };
}

export const commands: CommandClass<CliContext>[] = [
  agentCommand("stop", "Look at an agent's work when it ends its turn", [
    "With a review of the claim to be done",
    "$0 hook stop --role finish-gate",
  ]),
  agentCommand("plan", "Look at an agent's plan before it is submitted", [
    "With a review of the plan",
    "$0 hook plan --role planner",
  ]),
  agentCommand("step", "Look at an agent's run after a tool call", [
    "With a review of every tenth step",
    "$0 hook step --role sentinel --every 10",
  ]),
  gitCommand("pre-commit", "Look at the staged change, as a git hook"),
  gitCommand("pre-push", "Look at the commits that a push would publish, as a git hook"),
];

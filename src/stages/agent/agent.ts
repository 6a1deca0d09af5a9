import type { Tool } from '../../agent/tool';
import type { Step } from '../../domain/chain';
import { listed } from '../../domain/text';
import { changedPaths } from '../../git/changes';
import { snapshotTree } from '../../git/commits';
import type { PromptValues } from '../../models/budget';
import { promptFrom } from '../shared/prompt';
import type { ModelFreeContext } from '../stage';

/** An agent reads the code by itself, so its prompt is short whatever its window. */
const PROMPT_TOKENS = 24_000;

export interface AgentTask {
  label: string;
  prompt: string;
  /** Decides its requests to edit. It can write without asking, so the tree has the last word. */
  mayWrite(path: string): boolean;
  /** Offered over MCP. */
  tools?: Tool[];
}

export interface AgentReply {
  /** All that it said. */
  text: string;
  /** Why it stopped early, if it did. */
  cutShort?: string;
}

/** The step's external agent. Each run is a fresh process in the worktree: redacted, capped, streamed and stored. */
export type StepAgent = (task: AgentTask) => Promise<AgentReply>;

export interface AgentContext extends ModelFreeContext {
  step: Step;
  agent: StepAgent;
}

export function agentPrompt(context: AgentContext, template: string, values: PromptValues): string {
  const { text, leftOut } = promptFrom(context, template, values)(PROMPT_TOKENS);
  for (const label of leftOut) context.notice(`Part of ${label} was left out of the agent’s prompt.`);
  return text;
}

/** Runs the agent with the worktree hashed around it. `tree` is what it left, and `paths` what differs. */
export async function runWatched({ agent, root, worktree }: AgentContext, task: AgentTask) {
  const before = await snapshotTree(worktree.folder);
  const reply = await agent(task);
  const tree = await snapshotTree(worktree.folder);
  return { ...reply, tree, paths: await changedPaths(root, before, tree) };
}

export const wroteThoughReadOnly = (step: Step, paths: string[]) =>
  `Step "${step.id}" is read-only, but it wrote to ${listed(paths)}. That was undone.`;

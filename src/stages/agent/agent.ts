import type { Tool } from '../../agent/tool';
import type { Step } from '../../domain/chain/chain';
import type { Image } from '../../domain/conversation';
import { listed } from '../../domain/text';
import { changedPaths } from '../../git/changes';
import { snapshotTree } from '../../git/commits';
import type { PromptValues } from '../../models/budget';
import { promptFrom } from '../prompts/prompt';
import type { ModelFreeContext } from '../stage';
import { watchIgnored } from './ignored-files';

/** An agent reads the code by itself, so its prompt is short whatever its window. */
const PROMPT_TOKENS = 24_000;

export interface AgentTask {
  label: string;
  prompt: string;
  images: Image[];
  isReadOnly: boolean;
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

/** The step's external agent. Each run is a fresh process in `folder`: redacted, capped, streamed and stored. */
export type StepAgent = (task: AgentTask & { folder: string }) => Promise<AgentReply>;

export interface AgentContext extends ModelFreeContext {
  step: Step;
  agent: StepAgent;
}

export function agentPrompt(context: AgentContext, template: string, values: PromptValues): string {
  const { text, leftOut } = promptFrom(context, template, values)(PROMPT_TOKENS);
  for (const label of leftOut) context.notice(`Part of ${label} was left out of the agent’s prompt.`);
  return text;
}

/** Runs the agent with the folder hashed around it. `tree` is what it left, and `paths` what differs. */
export async function runHashed(agent: StepAgent, folder: string, task: AgentTask) {
  const before = await snapshotTree(folder);
  const reply = await agent({ ...task, folder });
  const tree = await snapshotTree(folder);
  return { ...reply, tree, paths: await changedPaths(folder, before, tree) };
}

/** The same in the job's worktree, which ends on the commit that it started on, with nothing of the agent's. */
export async function runWatched(context: Omit<AgentContext, 'step'>, task: AgentTask) {
  const { agent, job, worktree } = context;
  const head = (await worktree.head()) ?? job.work.head;
  const undoIgnoredWrites = await watchIgnored(context);
  try {
    const run = await runHashed(agent, worktree.folder, task);
    // First, since the agent may have changed what git ignores.
    await worktree.visit(head);
    return run;
  } finally {
    await undoIgnoredWrites();
  }
}

export const describeReadOnlyWrites = (step: Step, paths: string[]) =>
  `Step "${step.id}" is read-only, but it wrote to ${listed(paths)}. That was undone.`;

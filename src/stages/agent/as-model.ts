import type { Conversation, StepModel } from '../../agent/model';
import { isReadOnly } from '../../domain/chain';
import type { Profile } from '../../domain/model';
import { listed } from '../../domain/text';
import { prepareWorktree } from '../shared/proving';
import type { StageContext, StageResult } from '../stage';
import { runWatched, wroteThoughReadOnly, type AgentContext } from './agent';

/** An agent looks things up by itself. */
const PROFILE: Profile = {
  window: 64_000,
  replyTokens: 8000,
  contextLines: 600,
  editFormat: 'search-replace',
  tools: 'none',
  turns: 10,
  images: false,
  effort: 'medium',
  tries: 3,
  small: false,
};
const RULE =
  'This step is read-only: you may read the repository that you are in, but create, change and delete nothing. Your answer is your reply, in the form asked for.';

/** Runs a stage that only needs answers, such as a plan or a test, with the agent in its model's place. */
export async function withAgentAsModel(
  context: AgentContext,
  run: (context: StageContext) => Promise<StageResult>,
): Promise<StageResult> {
  const { job, step, worktree, notice } = context;
  const written = new Set<string>();
  const conversation: Conversation = {
    earlier: [],
    save: () => undefined,
    instructions: () => [],
    async ask(label, { messages }) {
      const turns = messages.map(({ role, text }) => (role === 'assistant' ? `You replied:\n${text}` : text));
      const prompt = [...turns, RULE].join('\n\n');
      const { text, cutShort, paths } = await runWatched(context, { label, prompt, mayWrite: () => false });
      for (const path of paths) written.add(path);
      if (paths.length > 0) await worktree.visit((await worktree.head()) ?? job.work.head);
      return { reply: text, finish: cutShort ? 'length' : 'stop', uses: [] };
    },
  };
  const model: StepModel = { profile: PROFILE, markEdit: () => undefined, converse: () => conversation };

  await prepareWorktree(context, job.work.head);
  const result = await run({ ...context, model });
  if (written.size === 0) return result;
  if (isReadOnly(step))
    return { ...result, outcome: { kind: 'inconclusive', reason: wroteThoughReadOnly(step, [...written]) } };
  notice(`Writes to ${listed([...written])} were undone: only the reply of step "${step.id}" counts.`);
  return result;
}

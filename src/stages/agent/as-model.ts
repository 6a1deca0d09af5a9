import { mkdtemp } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Conversation, StepModel } from '../../agent/model';
import { withScratch } from '../../checks/scratch';
import { remove } from '../../checks/worktree/links';
import { isReadOnly, type Step } from '../../domain/chain/chain';
import type { Profile } from '../../domain/model';
import { listed } from '../../domain/text';
import type { Repository } from '../../git/repository';
import { prepareWorktree } from '../testing/proving';
import type { StageContext, StageResult } from '../stage';
import { runHashed, runWatched, describeReadOnlyWrites, type AgentContext, type AgentTask } from './agent';
import { watchIgnored } from './ignored-files';

/** An agent looks things up by itself. */
const PROFILE: Profile = {
  window: 64_000,
  replyTokens: 8000,
  contextLines: 600,
  editFormat: 'search-replace',
  tools: 'none',
  turns: 10,
  images: true,
  effort: 'medium',
  tries: 3,
  small: false,
};
const RULE =
  'This step is read-only: you may read the repository that you are in, but create, change and delete nothing. Your answer is your reply, in the form asked for.';

/** Intake and locating are no step of the chain. */
type Context = Omit<AgentContext, 'step'> & { step: Step | undefined; repository: Repository };
type Ask = (task: AgentTask) => ReturnType<typeof runHashed>;

/** Before approval a job has no worktree or branch, so the agent reads a copy that is thrown away. */
async function inCopy(
  { agent, job, repository, signal, notice }: Context,
  work: (ask: Ask) => Promise<StageResult>,
) {
  const stateFolder = await mkdtemp(path.join(os.tmpdir(), 'fixwright-'));
  try {
    return await withScratch(repository, { stateFolder, signal }, (copy) =>
      work(async (task) => {
        await copy.moveTo(job.work.head);
        const undoIgnoredWrites = await watchIgnored({ worktree: copy, notice });
        return runHashed(agent, copy.folder, task).finally(undoIgnoredWrites);
      }),
    );
  } finally {
    await remove(stateFolder);
  }
}

async function inWorktree(context: Context, work: (ask: Ask) => Promise<StageResult>) {
  await prepareWorktree(context, context.job.work.head);
  return work((task) => runWatched(context, task));
}

/** Each request is one run of the agent, which is told the whole conversation. */
function modelOf(ask: Ask, written: Set<string>): StepModel {
  const conversation: Conversation = {
    earlier: [],
    save: () => undefined,
    instructions: () => [],
    async ask(label, { messages, images = [] }) {
      const turns = messages.map(({ role, text }) => (role === 'assistant' ? `You replied:\n${text}` : text));
      const prompt = [...turns, RULE].join('\n\n');
      const { text, cutShort, paths } = await ask({
        label,
        prompt,
        images,
        isReadOnly: true,
        mayWrite: () => false,
      });
      for (const name of paths) written.add(name);
      return { reply: text, finish: cutShort ? 'length' : 'stop', uses: [] };
    },
  };
  return { profile: PROFILE, markEdit: () => undefined, converse: () => conversation };
}

/** Runs a stage that only needs answers, such as a plan or a test, with the agent in its model's place. */
export async function withAgentAsModel(
  context: Context,
  run: (context: StageContext) => Promise<StageResult>,
): Promise<StageResult> {
  const { step, notice } = context;
  const written = new Set<string>();
  const inPlace = step && step.role !== 'planner' ? inWorktree : inCopy;
  const result = await inPlace(context, (ask) => run({ ...context, model: modelOf(ask, written) }));
  if (written.size === 0) return result;
  if (step && isReadOnly(step))
    return {
      ...result,
      outcome: { kind: 'inconclusive', reason: describeReadOnlyWrites(step, [...written]) },
    };
  notice(`Writes to ${listed([...written])} were undone: only the agent’s reply counts here.`);
  return result;
}

import { startOf } from '../../domain/job/candidate';
import type { Task } from '../../domain/job/plan';
import { treeOf } from '../../git/commits';
import { brokenTests } from '../code/broken-tests';
import { Claims } from '../code/claims';
import { editByModel } from '../code/code';
import { declined, MISSES, NO_CHANGE, type Edited } from '../code/edited';
import { applyCodersReply } from '../code/reply';
import { currentTask, hasFilesLeft, NOTHING_LEFT, outcomeOfEdit, type Coded } from '../code/outcome';
import { prepareWorktree } from '../testing/proving';
import { Sources } from '../prompts/sources';
import type { StageContext } from '../stage';
import { planBySearch } from './by-search';
import { rewriteOutdated } from './outdated';
import { samplerFor } from './resampling';

const CHEATED = 'It hard-coded the issue’s example.';

/** It cannot fix its own failed try, so it starts again from the unfixed code. */
function startingPoint({ job }: StageContext): string {
  const { notes, plan, head } = job.work;
  const failedTests = notes.length > 0 && notes.every(({ from }) => from === 'tests');
  const isUntouchedByUser = job.delivered === job.base.commit && !job.cursor.follows;
  return failedTests && isUntouchedByUser && plan?.tasks.length === 1 ? startOf(job) : head;
}

/** With no plan to name a function, it gets the one that the search found. */
async function taskFor({ job }: StageContext, sources: Sources): Promise<Task> {
  const task = currentTask(job);
  if (job.work.plan) return task;
  const found = (await planBySearch(job.work, sources)).tasks.flatMap(({ files }) => files);
  return { ...task, files: task.files.map((file) => found.find(({ path }) => path === file.path) ?? file) };
}

/** Samples until a rewrite is new and does not hard-code the example. */
async function rewrite(context: StageContext, sources: Sources, task: Task): Promise<Edited> {
  const { job, root, model, worktree, notice } = context;
  const claims = new Claims(job.work, sources, await brokenTests(job.work, sources));
  const sampler = await samplerFor(context, sources, task, claims.broken);
  if (!sampler) return editByModel(context, sources, task);

  let why = '';
  for (let tried = 1; tried <= model.profile.tries; tried++) {
    const turn = await sampler.sample();
    const options = { task, claims, shown: sampler.shown, defaultPath: task.files[0]?.path };
    const result = await applyCodersReply(context, turn, options);
    if (result.kind === 'outside-plan') return result;
    if (result.kind === 'no-edits' && NO_CHANGE.test(turn.reply)) return declined(turn.reply);
    model.markEdit(result.kind === 'applied' || result.kind === 'unchanged' ? result.kind : 'malformed');
    if (result.kind === 'applied') {
      const head = await worktree.commit(result.paths, task.title);
      const tree = await treeOf(root, head);
      const cheats = sampler.cheats(turn.reply);
      if (!cheats && !job.work.tried.includes(tree)) return { kind: 'written', head, tree };
      await worktree.restore(sources.commit);
      why = cheats ? CHEATED : MISSES.repeated.summary;
    } else why = (result.kind === 'refused' ? result : MISSES[result.kind]).summary;
    notice(`Try ${tried} was dropped. ${why}`);
  }
  return { kind: 'gave-up', why };
}

export async function codeBySampling(context: StageContext): Promise<Coded> {
  const from = startingPoint(context);
  await prepareWorktree(context, from);
  const sources = await Sources.at(context, from);
  const task = await taskFor(context, sources);
  if (!hasFilesLeft(context.job, task)) return outcomeOfEdit(context, NOTHING_LEFT, from);
  const edited = (await rewriteOutdated(context, task, from)) ?? (await rewrite(context, sources, task));
  return outcomeOfEdit(context, edited, from);
}

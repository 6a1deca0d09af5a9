import type { Task } from '../../domain/plan';
import { PASSED } from '../../domain/outcome';
import { failure } from '../../domain/problem';
import { scopeOf, tasksOf } from '../../domain/tasks';
import { applyReply } from '../../edits/apply';
import { Sources } from '../shared/sources';
import type { StageContext, StageResult } from '../stage';
import { resamplingWriter } from './resampling';
import { conversingWriter } from './writer';

type Result = StageResult<'head' | 'requested'>;

const NO_CHANGE = /^\W*NO CHANGE NEEDED\W*/m;
const NOTHING_CHANGED = {
  summary: 'It returned the code unchanged.',
  feedback: 'Those edits leave the code as it is.',
};
const NO_EDITS = {
  summary: 'Its reply held no edits.',
  feedback: 'The reply holds no edits in the form asked for.',
};

/** Asks for edits until they apply, the model declines or repeats itself, or its tries run out. */
async function edit(
  context: StageContext,
  task: Task,
): Promise<Result | { gaveUp: string; declined: boolean }> {
  const { job, model, worktree, codebase, notice } = context;
  const sources = await Sources.at(context, job.work.head);
  const resampling = model.profile.small ? await resamplingWriter(context, sources, task) : undefined;
  const writer = resampling ?? (await conversingWriter(context, sources, task));
  let miss: { reply: string; feedback: string; summary: string } | undefined;

  for (let tried = 1; tried <= model.profile.tries; tried++) {
    const reply = await writer.write(miss);
    if (!resampling && reply.text === miss?.reply) break;
    const result = await applyReply(reply, {
      root: worktree.folder,
      format: model.profile.editFormat,
      allowed: scopeOf(job.work),
      ignored: job.work.blocked,
      defaultPath: resampling || task.files.length === 1 ? task.files[0]?.path : undefined,
      shown: writer.shown(),
      outline: (path, text) => codebase.outline(path, text),
    });
    if (result.kind === 'applied') {
      for (const path of result.dropped) notice(`A write to ${path} was blocked: it is outside the plan.`);
      return { outcome: PASSED, work: { head: await worktree.commit(result.paths, task.title) } };
    }
    if (result.kind === 'outside-plan') {
      return { outcome: { kind: 'needs-input', need: 'scope' }, work: { requested: result.paths } };
    }
    if (result.kind === 'no-edits' && NO_CHANGE.test(reply.text)) {
      return {
        gaveUp: `It saw no need for one: ${reply.text.replace(NO_CHANGE, '').trim().slice(0, 500)}`,
        declined: true,
      };
    }
    const cause =
      result.kind === 'refused' ? result : result.kind === 'unchanged' ? NOTHING_CHANGED : NO_EDITS;
    miss = { reply: reply.text, feedback: cause.feedback, summary: cause.summary };
    notice(`Try ${tried} did not apply. ${miss.summary}`);
  }
  return { gaveUp: miss?.summary ?? '', declined: false };
}

export async function code(context: StageContext): Promise<Result> {
  const { job, worktree } = context;
  const tasks = tasksOf(job);
  const task = tasks[job.cursor.task];
  if (!task) throw new Error(`The plan has no task ${job.cursor.task + 1}.`);

  context.activity('Preparing the worktree');
  const saved = await worktree.moveTo(job.work.head);
  if (saved)
    context.notice(`Changes made by hand in the worktree were set aside. "git show ${saved}" shows them.`);

  const result = await edit(context, task);
  if ('outcome' in result) return result;
  const reason = `The model made no change. ${result.gaveUp}`;
  const othersMayDoIt = job.work.head !== job.base.commit || job.cursor.task + 1 < tasks.length;
  if (job.cursor.round > 1 || (result.declined && othersMayDoIt)) {
    return { outcome: { kind: 'inconclusive', reason }, work: {} };
  }
  throw failure(`${reason} Retry, or choose another model.`, { action: 'chooseModel' });
}

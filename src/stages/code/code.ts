import type { Task } from '../../domain/job/plan';
import { promptFrom } from '../prompts/prompt';
import { prepareWorktree } from '../testing/proving';
import { Sources } from '../prompts/sources';
import { inWorkspace } from '../tools/workspace';
import type { StageContext } from '../stage';
import { brokenTests } from './broken-tests';
import { Claims } from './claims';
import template from './code.md';
import { Coder } from './coder';
import type { Edited } from './edited';
import { payloadFor } from './payload';
import { currentTask, hasFilesLeft, NOTHING_LEFT, outcomeOfEdit, type Coded } from './outcome';

/** Has the model carry out `task` on the commit of `sources`. */
export async function editByModel(context: StageContext, sources: Sources, task: Task): Promise<Edited> {
  const { work } = context.job;
  const claims = new Claims(work, sources, await brokenTests(work, sources));
  const { values, shown } = await payloadFor(context, sources, task, claims.broken);
  const prompt = promptFrom(context, template, values);
  return inWorkspace(context, sources.commit, (workspace) =>
    new Coder(context, workspace, { label: 'Writing the change', prompt, task, claims, shown }).run(),
  );
}

export async function code(context: StageContext): Promise<Coded> {
  const { job } = context;
  const { head } = job.work;
  await prepareWorktree(context, head);
  const task = currentTask(job);
  const edited = hasFilesLeft(job, task)
    ? await editByModel(context, await Sources.at(context, head), task)
    : NOTHING_LEFT;
  return outcomeOfEdit(context, edited, head);
}

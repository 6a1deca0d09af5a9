import { patchOf } from '../../app/changes';
import { discardJob } from '../../app/discard-job';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import type { Result } from '../result';
import { lines, say, showPatch } from '../terminal';

export const jobs = (options: CommonOptions): Promise<Result> =>
  withProject(options, ({ store, repository }) => {
    const json = store.jobs
      .summaries(repository.root)
      .map(({ id, status, stage, title }) => ({ job: id, status, stage, title }));
    const rows = json.map(
      ({ job, status, stage, title }) => `${job}  ${status.padEnd(11)} ${stage.padEnd(10)} ${title}`,
    );
    return Promise.resolve({
      json,
      text: lines(rows.length > 0 ? rows : ['No jobs yet. Start one with: fixwright fix --issue FILE']),
    });
  });

export const diff = (jobId: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async ({ store }) => {
    const patch = await patchOf(store.jobs.get(jobId));
    if (!patch) say('This job has no change.');
    return { json: { diff: patch }, text: showPatch(patch) };
  });

export const discard = (jobId: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    await discardJob(project, jobId);
    return { json: { job: jobId }, text: lines([`Job ${jobId} is gone, with its worktree and branch.`]) };
  });

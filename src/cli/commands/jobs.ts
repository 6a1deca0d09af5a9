import path from 'node:path';
import { listJobs, findJob, getJob } from '../../app/jobs/read';
import { patchOf } from '../../app/jobs/changes';
import { discardJob } from '../../app/jobs/discard';
import { freshnessReader } from '../../app/jobs/freshness';
import { explainUnknownJobs } from '../../app/setup/unknown-jobs';
import { RESULT_NAMES } from '../../domain/proof/describe';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import type { Result } from '../result';
import { colours, lines, say, showPatch } from '../terminal';

export const jobs = (options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    const freshnessOf = freshnessReader(project);
    const json = [];
    for (const { id, status, stage, title } of listJobs(project)) {
      const job = stage === 'delivery' ? findJob(project, id) : undefined;
      const { proof, isStale = false } = job ? await freshnessOf(job) : {};
      json.push({ job: id, status, stage, proof: proof?.result ?? null, stale: isStale, title });
    }
    const rows = json.map(({ job, status, stage, proof, stale, title }) => {
      const result = proof === 'failed' ? 'tests fail' : proof ? RESULT_NAMES[proof].toLowerCase() : stage;
      const proofStatus = stale ? 'stale proof' : result;
      return `${job}  ${status.padEnd(11)} ${proofStatus.padEnd(12)} ${title}`;
    });
    const elsewhere = rows.length === 0 && (await explainUnknownJobs(project));
    if (elsewhere) say(elsewhere, colours.yellow);
    const none = `No jobs ${elsewhere ? 'here' : 'yet'}. Start one with: fixwright fix --issue FILE`;
    return { json, text: lines(rows.length > 0 ? rows : [none]) };
  });

export const diff = (jobId: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    const { root } = project.repository;
    const patch = await patchOf(getJob(project, jobId));
    if (!patch) say('This job has no change.');
    else if (!process.stdout.isTTY && process.cwd().startsWith(root + path.sep))
      say(`In this subfolder git apply would skip the files outside it. Use: git -C "${root}" apply`);
    return { json: { diff: patch }, text: showPatch(patch) };
  });

export const discard = (jobId: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    await discardJob(project, jobId);
    return { json: { job: jobId }, text: lines([`Discarded job ${jobId}, with its worktree and branch.`]) };
  });

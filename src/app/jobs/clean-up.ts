import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { forModelCommands } from '../../checks/provers';
import { forgetScratch } from '../../checks/scratch';
import type { Job, JobStatus } from '../../domain/job/job';
import { problemOf } from '../../domain/problem';
import { REMOVED_PREFIX, removeIdleWorktree, worktreeBytes } from '../../git/worktree-disk';
import type { Project } from '../project';

const DAY = 24 * 60 * 60_000;
const WORKTREE_DAYS = 14;
const LOG_DAYS = 30;
const IN_USE: JobStatus[] = ['queued', 'running'];

/** Asks again inside a transaction, where no other host can take the job. */
const vacate = ({ store }: Project, job: Job, folder: string) =>
  removeIdleWorktree(folder, (takeAway) =>
    store.transaction(() => {
      if (store.jobs.find(job.id)?.revision === job.revision) takeAway();
    }),
  );

/**
 * Frees the disk without dropping work. A worktree only shows commits, which stay, and is made again when it is
 * needed; one that holds changes made by hand is never removed. Logs go only once their job is done.
 */
export async function cleanUp(project: Project, now = Date.now()): Promise<void> {
  const { store, host, repository, stateFolder } = project;
  store.history.forgetLogs(now - LOG_DAYS * DAY);

  const names = await readdir(stateFolder);
  for (const name of names.filter((one) => one.startsWith(REMOVED_PREFIX)))
    await rm(path.join(stateFolder, name), { recursive: true, force: true, maxRetries: 3 });

  for (const owner of [repository, forModelCommands(repository)])
    await forgetScratch(owner, stateFolder, now - WORKTREE_DAYS * DAY);

  const onDisk = new Set(names.map((name) => name.slice(name.lastIndexOf('-') + 1)));
  const newestFirst = store.history.lastActivity(repository.root).filter(({ jobId }) => onDisk.has(jobId));
  let room = host.settings().worktrees.gigabytes * 1e9;
  for (const [position, { jobId, activeAt }] of newestFirst.entries()) {
    const job = store.jobs.find(jobId);
    if (!job || IN_USE.includes(job.status)) continue;
    const { folder } = project.worktreeOf(job);
    if (!existsSync(path.join(folder, '.git'))) continue;
    try {
      room -= await worktreeBytes(folder, String(activeAt));
      const isWanted = activeAt > now - WORKTREE_DAYS * DAY && (room >= 0 || position === 0);
      if (!isWanted) await vacate(project, job, folder);
    } catch (error) {
      // Windows refuses to move a folder that is open somewhere, which is a good reason to keep it.
      host.log(`The worktree of job ${jobId} stays: ${problemOf(error).message}`);
    }
  }
}

import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { Runnable } from '../../src/checks/worktree/runnable';
import { scratchFolder } from '../support/repository';

/** The worktree of a `project`, for the tests in `folder`. `seen` holds the `watched` file as each run would find it. */
export async function runnableOf({ repository, checks, worktree, base }, folder = '', watched = undefined) {
  mkdirSync(worktree.folder, { recursive: true });
  if (!(await worktree.head())) await worktree.create(base);
  const activities = [];
  const runnable = new Runnable({
    checks,
    checkout: repository.root,
    root: worktree.folder,
    stateFolder: scratchFolder('state-'),
    signal: new AbortController().signal,
    moveTo: (commit) => worktree.visit(commit),
    onActivity: (label) => activities.push(label.replace('Running ', '')),
    onSetUp: () => undefined,
  });
  const suite = checks.suites.find((one) => one.kind === 'test' && one.folder === folder);
  const read = (file: string) => readFileSync(path.join(worktree.folder, file), 'utf8');
  const has = (file: string) => existsSync(path.join(worktree.folder, file));
  const seen = [];

  /** Does all that comes before and after a run, and returns the commands that it took. */
  const visit = async (commit: string, { mayFail = false } = {}) => {
    await runnable.moveTo(commit);
    const failed = await runnable.build(suite, await runnable.prepare(suite));
    if (!mayFail) expect(failed).toBeUndefined();
    if (watched) seen.push(read(watched));
    await runnable.tidy();
    return activities.splice(0);
  };
  return { runnable, suite, visit, read, has, seen };
}

import { realpathSync } from 'node:fs';
import { expect } from 'vitest';
import { detectChecks } from '../../../src/checks/detect';
import { whyNotReproduced } from '../../../src/checks/proof/cause';
import { runSuite } from '../../../src/checks/run-suite';
import { testFilesOf } from '../../../src/checks/suites';
import { Runnable } from '../../../src/checks/worktree/runnable';
import { makeRepository, scratchFolder, writeFiles } from '../../support/repository';

/** A repository whose first suite is run in a worktree of it. `prepare` adds what is not committed. */
export async function suiteIn(files, prepare = undefined) {
  const repository = makeRepository(files);
  await prepare?.(repository.root);
  const checks = await detectChecks(repository.root, repository.git('rev-parse', 'HEAD'));
  const root = realpathSync(scratchFolder('work tree-'));
  const git = (...words: string[]) => repository.git('-C', root, ...words);
  repository.git('worktree', 'add', '-q', '--detach', root);
  const worktree = new Runnable({
    checks,
    checkout: repository.root,
    repository: repository.root,
    root,
    stateFolder: scratchFolder('state-'),
    signal: new AbortController().signal,
    moveTo: async (commit) => git('checkout', '-q', '--detach', commit),
    onActivity() {},
    onSetUp() {},
  });
  await worktree.moveTo(git('rev-parse', 'HEAD'));
  const [suite] = checks.suites;
  return {
    suite,
    paths: new Set(worktree.paths),
    testFiles: testFilesOf(checks, suite, worktree.paths),
    run: (chosen?: string[], { milliseconds = 400_000, dry = false, names = undefined } = {}) =>
      runSuite(worktree, root, { suite, files: chosen, names }, { milliseconds, dry }),
    async change(changes) {
      writeFiles(root, changes);
      git('add', '-A');
      git('commit', '-q', '-m', 'Change');
      await worktree.moveTo(git('rev-parse', 'HEAD'));
    },
  };
}

export const statusesOf = (run) =>
  Object.fromEntries((run.tests ?? []).filter((test) => !test.isGroup).map(({ id, status }) => [id, status]));

/**
 * What every runner must do. In the file `sums`, `zero` passes, `old` fails at an assertion and `later` is skipped.
 * In `words`, one test passes. `unloadable` is a text for `sums` that cannot be loaded.
 */
export async function expectRunner(
  { runner, files, sums, words, unloadable, compilesTogether = false },
  prepare = undefined,
) {
  const project = await suiteIn(files, prepare);
  expect(project.suite.runner).toBe(runner);
  expect(project.testFiles.sort()).toEqual([sums, words].sort());

  const whole = await project.run();
  const tests = (whole.tests ?? []).filter((test) => !test.isGroup);
  const named = (word: string) => tests.find(({ name }) => new RegExp(word, 'i').test(name));
  expect(['zero', 'old', 'later'].map(named), whole.output).toMatchObject(
    ['passed', 'failed', 'skipped'].map((status) => ({ status, path: sums })),
  );
  expect([whole.ending, tests.length]).toEqual(['failed', 4]);
  const context = { runner, issue: { text: '', feature: false }, paths: project.paths, testFiles: [sums] };
  expect(whyNotReproduced(named('old'), context), named('old').message).toBeUndefined();

  const passing = statusesOf({ tests: tests.filter(({ path }) => path === words) });
  expect(Object.values(passing)).toEqual(['passed']);
  const one = await project.run([words]);
  expect([one.ending, statusesOf(one)], one.output).toEqual(['passed', passing]);

  await project.change({ [sums]: unloadable });
  const both = await project.run([sums, words]);
  expect(statusesOf(both), both.output).toEqual({
    [sums]: 'failed',
    ...(compilesTogether ? { [words]: 'failed' } : passing),
  });
  return project;
}

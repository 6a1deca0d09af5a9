import path from 'node:path';
import { detectChecks } from '../../../src/checks/detect';
import { overlayPaths } from '../../../src/checks/proof/overlay';
import { Prover } from '../../../src/checks/prover';
import { withScratch } from '../../../src/checks/scratch';
import { isTestFile } from '../../../src/checks/tree';
import { Codebase } from '../../../src/codebase/codebase';
import { roleOf } from '../../../src/codebase/rank/roles';

import { describeGap, describeStrength } from '../../../src/domain/proof/strength';
import { changedPaths } from '../../../src/git/changes';
import { findRepository } from '../../../src/git/repository';
import { git } from '../../../src/git/run';
import { rankExecuted, SEARCHED_FILES } from '../../../src/stages/reproduce/executed';
import { Sources } from '../../../src/stages/prompts/sources';
import { markdownTable } from '../table';
import { latest, type Result } from './results';
import { median } from './totals';

/** Whether a file of the fix ranks first for the commit's subject, with and without what its failing tests run. */
export async function rankWithExecution(folder: string, commit: string, home: string) {
  const repository = await findRepository(folder);
  const [base, text] = [
    await git(folder, ['rev-parse', `${commit}^`]),
    await git(folder, ['log', '-1', '--format=%s', commit]),
  ];
  const changed = await changedPaths(folder, base, commit);
  const isFix = (file = '') => changed.includes(file) && roleOf(file) === 'source';
  // The index reads the checkout, which must not hold the fix.
  await git(folder, ['checkout', '--quiet', '--detach', base]);
  const indexFolder = path.join(home, 'indexes', repository.key);
  const codebase = new Codebase({
    root: repository.root,
    indexFolder,
    folders: () => [],
    embedder: async () => undefined,
  });
  const place = {
    stateFolder: path.join(home, 'repositories', repository.sharedKey),
    signal: new AbortController().signal,
  };
  try {
    await codebase.update();
    const found = await codebase.search({ text, top: SEARCHED_FILES, commit: base });
    const lines = await withScratch(repository, place, async (scratch) => {
      const checks = await detectChecks(repository.root, base);
      const prover = new Prover({
        ...place,
        checks,
        checkout: repository.root,
        repository: scratch.folder,
        worktree: scratch,
        onActivity() {},
        onRun() {},
      });
      const withTests = await overlayPaths(scratch.folder, base, commit, changed.filter(isTestFile));
      const paths = changed.filter(isTestFile);
      const { tests = [] } = await prover.reproduce(base, withTests.commit, paths, { text, feature: true });
      if (tests.length === 0) return new Map();
      return prover.linesExecuted(
        { commit: withTests.commit, paths, tests },
        found.files.slice(0, 3).map((file) => file.path),
      );
    });
    const [first] = await rankExecuted(
      await Sources.at({ root: repository.root, codebase }, base),
      lines,
      found,
    );
    const [without] = found.files;
    return {
      without: isFix(without?.path),
      with: isFix((first ?? without)?.path),
      hasLines: first !== undefined,
    };
  } finally {
    await codebase.close();
    await git(folder, ['checkout', '--quiet', '--detach', commit]);
  }
}

/** The figures of strength beside their targets, and every gap, for reading. */
export function strengthReport(ids: string[], results: Result[]): string {
  const all = <Name extends Result['measure']>(name: Name) =>
    ids.flatMap((id) => latest(results, id, name) ?? []);
  const proven = all('strength').filter(({ outcome }) => outcome.result === 'proven');
  const timed = proven.map(({ outcome, measured: { strengthMilliseconds: added = 0 } }) => ({
    added,
    ratio: added / (outcome.milliseconds - added),
  }));
  const share = (some: unknown[], of: unknown[]) => `${some.length} of ${of.length}`;
  const [cut, ranked] = [all('one-case'), all('executed')];
  if (proven.length + cut.length + ranked.length === 0) return '';
  const table = markdownTable([
    ['Measure', 'Result', 'Target'],
    [
      'Strength measured, of those proven',
      share(
        proven.filter(({ measured }) => measured.strength),
        proven,
      ),
      '85%',
    ],
    [
      'Strong',
      share(
        proven.filter(({ measured }) => measured.strength?.level === 'strong'),
        proven,
      ),
      '',
    ],
    [
      'Longest time added',
      `${(Math.max(0, ...timed.map(({ added }) => added)) / 1000).toFixed(1)} s`,
      '60 s',
    ],
    ['Median time added, over the proof’s', median(timed.map(({ ratio }) => ratio)).toFixed(2), '2'],
    [
      'Weak with one case',
      share(
        cut.filter(({ measured }) => measured.strength?.level === 'weak'),
        cut,
      ),
      '90%',
    ],
    [
      'The fix ranks first, by search',
      share(
        ranked.filter(({ first }) => first.without),
        ranked,
      ),
      '',
    ],
    [
      'The same, with executed lines',
      share(
        ranked.filter(({ first }) => first.with),
        ranked,
      ),
      'a gain',
    ],
  ]);
  const details = [...all('strength'), ...cut].flatMap(({ id, measure, measured }) => [
    `- ${id}, ${measure}: ${describeStrength(measured)}`,
    ...(measured.strength?.gaps.map((gap) => `  - ${describeGap(gap)}`) ?? []),
  ]);
  return `${table}\n\n${details.join('\n')}`;
}

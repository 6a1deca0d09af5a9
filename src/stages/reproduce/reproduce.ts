import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { testSuiteFor } from '../../checks/detect';
import type { Prover } from '../../checks/prover';
import type { CheckSet } from '../../domain/checks';
import { PASSED } from '../../domain/outcome';
import type { Reproduction } from '../../domain/proof';
import { tasksOf } from '../../domain/tasks';
import { commitPathsFrom, patchBetween } from '../../git/changes';
import { keepCommit } from '../../git/commits';
import { withProver } from '../shared/proving';
import { isTest, relatedTests } from '../shared/related-tests';
import { Sources } from '../shared/sources';
import { settled, type StageContext, type StageResult } from '../stage';
import { exampleTest } from './example';
import { testsByModel, type TestBrief } from './tester';

const PASSES = 'That test passes on the code as it is, so it does not show the issue.';

const none = (reason: string): StageResult => ({ outcome: { kind: 'inconclusive', reason }, work: {} });
const found = (reproduction: Reproduction): StageResult => ({
  outcome: PASSED,
  work: { reproduction, head: reproduction.commit },
});

/** A small model's own test would prove nothing, so code writes one from the issue's example. */
async function* testFromExample(
  { job, worktree }: StageContext,
  sources: Sources,
  brief: TestBrief & { suiteFolder: string },
): AsyncGenerator<string[], string, string> {
  const test = await exampleTest({
    issue: settled(job.work, 'intake').text,
    sources,
    targets: brief.files.flatMap((file) => file.functions.map(({ name }) => ({ path: file.path, name }))),
    runner: brief.runner,
    suiteFolder: brief.suiteFolder,
    relatedTests: brief.related,
  });
  if (!test)
    return 'This model is too small to write a test. In Python, JavaScript or TypeScript, a call and its expected value in the issue become one; otherwise choose a larger model.';
  const file = path.join(worktree.folder, test.path);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, test.text);
  return yield [test.path];
}

async function reproduceWith(
  context: StageContext,
  prover: Prover,
  checks: CheckSet,
  files: TestBrief['files'],
): Promise<StageResult> {
  const { job, worktree, codebase, model, notice } = context;
  const { text, type } = settled(job.work, 'intake');
  const base = job.base.commit;
  const suite = files.map((file) => testSuiteFor(checks, file.path)).find(Boolean);
  if (!suite) return none('No test suite covers the planned files.');
  const notReady = await prover.ready(
    base,
    files.map((file) => file.path),
  );
  if (notReady) return none(notReady);

  const sources = await Sources.at(context, base);
  const faulty = job.cursor.returnTo === undefined ? undefined : job.work.reproduction;
  const named = faulty ? undefined : await prover.namedTests(base, text);
  if (named) return found(named);
  if (faulty && model.profile.small) return none('The test was dropped, because it breaks another.');

  const related = await relatedTests(codebase, sources.paths, files);
  const tests = (model.profile.small ? testFromExample : testsByModel)(context, sources, {
    files,
    related,
    faulty: faulty && {
      patch: await patchBetween(context.root, base, faulty.commit),
      why: faulty.breaks ?? '',
    },
    runner: suite.runner,
    suiteFolder: suite.folder,
  });
  for (let feedback = ''; ;) {
    await worktree.restore(base);
    const written = await tests.next(feedback);
    if (written.done) return none(written.value);
    const paths = written.value;
    const commit = await worktree.commit(paths, 'Add a test that shows the issue');
    const result = await prover.reproduce(base, commit, paths, { text, feature: type === 'feature' });
    if (result.kind === 'reproduced') return found({ source: 'tester', commit, paths, tests: result.tests });
    // The test is kept, and is tried on the base again with each proof.
    if (result.kind === 'unrunnable')
      return {
        ...found({ source: 'tester', commit, paths, tests: [] }),
        outcome: none(result.reason).outcome,
      };
    feedback = result.kind === 'passes' ? PASSES : result.feedback;
    notice(`A test was dropped. ${feedback.split('\n', 1).join('')}`);
  }
}

/** Puts what the tester has come up with in place of its earlier test, and keeps the coder's change. */
async function replacing({ job, root }: StageContext, result: StageResult): Promise<StageResult> {
  const { reproduction: old, head: change, notes } = job.work;
  if (job.cursor.returnTo === undefined || !old) return result;
  const written = result.work.reproduction;
  const paths = [...old.paths, ...(written?.paths ?? [])];
  const head = await commitPathsFrom(
    root,
    change,
    written?.commit ?? job.base.commit,
    paths,
    'Replace the test',
  );
  await keepCommit(root, job.id, head);
  const reproduction = written && { ...written, isRewritten: true };
  const open = notes.filter(({ from }) => from !== 'tests');
  return { ...result, work: { head, reproduction, notes: open, proof: undefined, best: undefined } };
}

export async function reproduce(context: StageContext): Promise<StageResult> {
  const { type } = settled(context.job.work, 'intake');
  const files = tasksOf(context.job)
    .flatMap((task) => task.files)
    .filter((file) => !isTest(file.path));
  if (type === 'docs' || type === 'refactor' || files.length === 0)
    return none('The change is not meant to alter behaviour, so there is nothing to reproduce.');
  const paths = files.map((file) => file.path);
  const work = async (prover: Prover, checks: CheckSet) =>
    replacing(context, await reproduceWith(context, prover, checks, files));
  return withProver(context, paths, work, none);
}

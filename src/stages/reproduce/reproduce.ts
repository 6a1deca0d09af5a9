import { testSuiteFor } from '../../checks/detect';
import type { Prover } from '../../checks/prover';
import type { CheckSet } from '../../domain/proof/checks';
import { PASSED } from '../../domain/job/outcome';
import type { Reproduction } from '../../domain/proof/proof';
import { tasksOf } from '../../domain/job/tasks';
import { altersBehaviour } from '../../domain/job/understanding';
import { commitPathsFrom, patchBetween } from '../../git/changes';
import { keepCommit } from '../../git/commits';
import { withProver } from '../testing/proving';
import { isTest, relatedTests } from '../testing/related-tests';
import { Sources } from '../prompts/sources';
import { required, type StageContext } from '../stage';
import { type ReproduceResult, noTest, type TestBrief, type TestWriter } from './brief';
import { warnIfOutsidePlan } from './executed';
import { testByModel } from './tester';

const PASSES = 'That test passes on the code as it is, so it does not show the issue.';

const found = (reproduction: Reproduction): ReproduceResult => ({
  outcome: PASSED,
  work: { reproduction, head: reproduction.commit },
});

async function findTest(
  context: StageContext,
  writeTest: TestWriter,
  prover: Prover,
  checks: CheckSet,
  files: TestBrief['files'],
): Promise<ReproduceResult> {
  const { job, codebase, notice } = context;
  const { text, type } = required(job.work, 'intake');
  const base = job.base.commit;
  const suite = files.map((file) => testSuiteFor(checks, file.path)).find(Boolean);
  if (!suite) return noTest('No test suite covers the planned files.');
  const notReady = await prover.ready(
    base,
    files.map((file) => file.path),
  );
  if (notReady) return noTest(notReady);

  const sources = await Sources.at(context, base);
  const earlierTest = job.cursor.returnTo === undefined ? undefined : job.work.reproduction;
  const named = earlierTest ? undefined : await prover.namedTests(base, text);
  if (named) return found(named);

  const related = await relatedTests(codebase, sources.paths, files);
  return writeTest(context, sources, {
    files,
    related,
    earlierTest: earlierTest && {
      patch: await patchBetween(context.root, base, earlierTest.commit, {}),
      why: earlierTest.breaks ?? '',
    },
    runner: suite.runner,
    suiteFolder: suite.folder,
    async tryTest(commit, paths, remark) {
      const result = await prover.reproduce(base, commit, paths, { text, feature: type === 'feature' });
      if (result.kind === 'reproduced')
        return found({ source: 'tester', commit, paths, tests: result.tests, remark });
      // The test is kept, and is tried on the base again with each proof.
      if (result.kind === 'unrunnable')
        return {
          ...found({ source: 'tester', commit, paths, tests: [] }),
          outcome: noTest(result.reason).outcome,
        };
      const feedback = result.kind === 'passes' ? PASSES : result.feedback;
      notice(`A test was dropped. ${feedback.split('\n', 1).join('')}`);
      return feedback;
    },
  });
}

/** Puts what the tester has come up with in place of its earlier test, and keeps the coder's change. */
async function replacing({ job, root }: StageContext, result: ReproduceResult): Promise<ReproduceResult> {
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

export async function reproduceWith(context: StageContext, writeTest: TestWriter): Promise<ReproduceResult> {
  const files = tasksOf(context.job)
    .flatMap((task) => task.files)
    .filter((file) => !isTest(file.path));
  if (!altersBehaviour(required(context.job.work, 'intake')) || files.length === 0)
    return noTest('The change is not meant to alter behaviour, so there is nothing to reproduce.');
  const paths = files.map((file) => file.path);
  const work = async (prover: Prover, checks: CheckSet) => {
    const result = await findTest(context, writeTest, prover, checks, files);
    return replacing(context, await warnIfOutsidePlan(context, prover, files, result));
  };
  return withProver(context, paths, work, noTest);
}

export const reproduce = (context: StageContext) => reproduceWith(context, testByModel);

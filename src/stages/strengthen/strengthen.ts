import { testSuiteFor } from '../../checks/detect';
import type { Prover } from '../../checks/prover';
import type { CheckSet } from '../../domain/proof/checks';
import { PASSED } from '../../domain/job/outcome';
import type { Proof, TestResult } from '../../domain/proof/proof';
import { counted, listed } from '../../domain/text';
import { changedPaths, commitPathsFrom, patchBetween } from '../../git/changes';
import { keepCommit } from '../../git/commits';
import { noTest } from '../reproduce/brief';
import { writeTests } from '../reproduce/tester';
import { withProver } from '../testing/proving';
import { isTest, relatedTests } from '../testing/related-tests';
import { Sources } from '../prompts/sources';
import type { StageContext, StageResult } from '../stage';
import { gapsPrompt } from './prompt';

const MAX_NAMES = 10;
const KEPT_MESSAGE = 400;

const namesOf = (tests: TestResult[]) =>
  listed(
    tests.map(({ name }) => `"${name}"`),
    MAX_NAMES,
  );

/** A test that fails on the change is shown to the author, and never joins it. */
async function reportFailing(
  { job, root, kept, notice }: StageContext,
  commit: string,
  failing: TestResult[],
) {
  const patch = await patchBetween(root, job.work.head, commit, {});
  const names = new Set(failing.map(({ name }) => name));
  const earlier = kept.possibleBugs ?? job.work.possibleBugs ?? [];
  for (const name of names)
    if (!earlier.some((bug) => bug.name === name))
      notice(`Possible bug: the new test "${name}" fails on the change.`);
  kept.possibleBugs = [
    ...earlier.filter(({ name }) => !names.has(name)),
    ...failing.map(({ name, path, message = '' }) => ({ name, path, message, patch })),
  ];
  return [
    'These fail on the change. If one is itself mistaken, correct it. Otherwise take it out: the author is shown it as a possible bug.',
    ...failing
      .slice(0, MAX_NAMES)
      .map(({ name, message = '' }) => `- ${name}: ${message.slice(0, KEPT_MESSAGE)}`),
  ].join('\n');
}

/** The new tests join the reproduction's files, so that no coder can weaken them. */
async function withTests(
  { job, root }: StageContext,
  head: string,
  paths: string[],
): Promise<StageResult<'candidate' | 'reproduce'>> {
  const { reproduction: old, notes } = job.work;
  const commit = old && (await commitPathsFrom(root, old.commit, head, paths, 'Add tests'));
  if (commit) await keepCommit(root, job.id, commit);
  const reproduction = commit ? { ...old, commit, paths: [...new Set([...old.paths, ...paths])] } : undefined;
  return {
    outcome: PASSED,
    work: { head, reproduction, proof: undefined, notes: job.testsFor ? [] : notes },
  };
}

async function closeGaps(context: StageContext, prover: Prover, checks: CheckSet, measured: Partial<Proof>) {
  const { job, root, codebase, kept, notice } = context;
  const { head, reproduction } = job.work;
  const base = job.testsFor ?? job.base.commit;
  const gaps = measured.strength?.gaps ?? [];
  const sources = await Sources.at(context, head);
  const changed = await changedPaths(root, base, head);
  const code = gaps.length > 0 ? gaps.map(({ path }) => path) : changed.filter((path) => !isTest(path));
  const files = [...new Set(code)].map((path) => ({ path, action: 'change' as const, functions: [] }));
  const own = [...(reproduction?.paths ?? []), ...changed].filter(
    (path) => isTest(path) && sources.paths.has(path),
  );
  const related = [...new Set([...own, ...(await relatedTests(codebase, sources.paths, files))])];
  const runner =
    [...related, ...code].map((path) => testSuiteFor(checks, path)).find(Boolean)?.runner ?? 'other';

  return writeTests(context, sources, {
    label: 'Adding tests',
    related,
    givingUp: 'The tester wrote no test that closes a gap.',
    prompt: () => gapsPrompt(context, sources, { base, gaps, runner, related }),
    async tryTest(commit, paths) {
      const judged = await prover.judgeAddedTests({ base, head, withTests: commit, files: paths, measured });
      if ('unusable' in judged) return judged.unusable;
      const { useful, failing } = judged;
      // The author may ask for a test that closes no gap.
      const idle = job.testsFor && job.work.notes.length > 0 ? [] : judged.idle;
      // One that has been corrected was no bug of the change's.
      const passes = ({ name }: { name: string }) =>
        [...useful, ...judged.idle].some((one) => one.name === name);
      kept.possibleBugs = (kept.possibleBugs ?? job.work.possibleBugs)?.filter((bug) => !passes(bug));
      const feedback = [
        failing.length > 0 && (await reportFailing(context, commit, failing)),
        idle.length > 0 &&
          `These close none of the gaps, so sharpen them or take them out: ${namesOf(idle)}.`,
      ].filter((text) => text !== false);
      if (feedback.length > 0)
        return [
          ...feedback,
          useful.length > 0 ? `Keep ${namesOf(useful)}.` : 'If no test is left, reply with NO TEST.',
        ].join('\n\n');
      notice(`The tester added ${counted(useful.length + judged.idle.length, 'test')}.`);
      return withTests(context, commit, paths);
    },
  });
}

/** Gives the gaps of a weak proof to the tester. */
export async function strengthen(context: StageContext): Promise<StageResult<'candidate' | 'reproduce'>> {
  const { job, root } = context;
  const paths = await changedPaths(root, job.testsFor ?? job.base.commit, job.work.head);
  return withProver(
    context,
    paths,
    (prover, checks) => closeGaps(context, prover, checks, job.work.proof ?? {}),
    noTest,
  );
}

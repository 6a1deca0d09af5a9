import type { Job } from '../../../domain/job/job';
import type { Work } from '../../../domain/job/work';
import type { TestChange } from '../../../domain/proof/ledger';
import type { AutoApprover, Note } from '../../../domain/job/outcome';
import { isSameTest } from '../../../domain/proof/outdated';
import { badInput } from '../../../domain/problem';
import { listed } from '../../../domain/text';
import { openTestChanges, withAccepted } from '../../../domain/proof/verdict';
import { send } from '../../../engine/advance';
import { commitsAsSaved } from '../kept-tree';
import { filesRefusedWhole, putTestsBack } from '../restore-tests';
import { OUT_OF_DATE } from '../view-test-change';
import { anotherRound } from './delivering';
import type { Handler } from './handler';

const NAMED_TESTS = 10;

/** The ids stand for what the user saw, so a proof that has changed since decides nothing. */
function chosen({ work }: Job, ids: string[], by: AutoApprover | undefined): TestChange[] {
  if (by) throw badInput(`A ${by} cannot decide on a change to a test. Open the job and decide there.`);
  const open = openTestChanges(work.proof);
  if (!ids.every((id) => open.some((change) => change.id === id))) throw badInput(OUT_OF_DATE);
  return open.filter(({ id }) => ids.includes(id));
}

export const acceptTestChanges: Handler<'acceptTestChanges'> = ({ store }, job, { ids }, by) => {
  const { work } = job;
  const accepted = [...work.acceptedTestChanges, ...chosen(job, ids, by).map(({ id }) => id)];
  const proof = work.proof && withAccepted(work.proof, accepted);
  return send(
    store,
    job,
    { type: 'acceptTestChanges' },
    { work: { ...work, acceptedTestChanges: accepted, proof } },
  );
};

function noteOn({ kind, tests, paths: [path] }: TestChange): Note {
  const names = listed(
    tests.map((name) => `"${name}"`),
    NAMED_TESTS,
  );
  const text =
    kind === 'weakened'
      ? `I refuse the weakening of ${names}. The check stands: make the change pass it as it was.`
      : `I refuse the change to ${names}. The test stands as it was: make the change pass it.`;
  return { from: 'user', text, ...(path && { path }) };
}

/** A test change's files may be snapshots, so the test's own is searched first. */
function fileOfTest({ outdatedTests, proof }: Work, name: string, files: string[]): string | undefined {
  const namesakes = [...outdatedTests, ...(proof?.tests ?? [])].filter((test) => test.name === name);
  return (namesakes.find(({ path = '' }) => files.includes(path)) ?? namesakes[0])?.path;
}

export const refuseTestChanges: Handler<'refuseTestChanges'> = async (project, job, { ids }, by) => {
  const refused = chosen(job, ids, by);
  const { head, reproduction } = await putTestsBack(job, (await commitsAsSaved(job)).kept, refused);
  const { blocked, blockedUnasked, outdatedTests, standingTests } = job.work;
  const paths = filesRefusedWhole(job, refused);
  const standing = refused.flatMap(({ kind, tests, paths: files }) =>
    kind === 'weakened' ? [] : tests.map((name) => ({ name, path: fileOfTest(job.work, name, files) })),
  );
  const work: Work = {
    ...job.work,
    reproduction,
    // Without a proof, the tests run again even if the coder changes nothing.
    proof: undefined,
    blocked: [...new Set([...blocked, ...paths])],
    blockedUnasked: blockedUnasked.filter((path) => !paths.includes(path)),
    outdatedTests: outdatedTests.filter(
      (test) =>
        !standing.some((one) => isSameTest(one, test)) && !test.files.some((path) => paths.includes(path)),
    ),
    standingTests: [...standingTests, ...standing],
  };
  return anotherRound(project, job, { type: 'refuseTestChanges', work, notes: refused.map(noteOn), head });
};

import type { Prover } from '../../checks/prover';
import type { CheckSet } from '../../domain/proof/checks';
import { PASSED, type Note, type Outcome } from '../../domain/job/outcome';
import type { Proof, Reproduction, Run } from '../../domain/proof/proof';
import { unverified, withAccepted } from '../../domain/proof/verdict';
import { changesBetween } from '../../git/changes';
import { treeOf } from '../../git/commits';
import { withProver } from '../testing/proving';
import { isTest, relatedTests } from '../testing/related-tests';
import { Sources } from '../prompts/sources';
import { required, type ModelFreeContext, type StageResult } from '../stage';
import { diffRisks, touchedFiles } from './diff-risks';
import { withSandboxFailures } from './sandbox-failures';

/** A reproduction that was edited, rebased or never run counts only once it has failed on the base. */
async function confirmed(
  { job, notice }: ModelFreeContext,
  prover: Prover,
): Promise<{ reproduction?: Reproduction | undefined; unrunnable?: string }> {
  const { reproduction } = job.work;
  if (!reproduction || reproduction.tests.length > 0) return { reproduction };
  const { text, type } = required(job.work, 'intake');
  const result = await prover.reproduce(job.base.commit, reproduction.commit, reproduction.paths, {
    text,
    feature: type === 'feature',
  });
  if (result.kind === 'reproduced') return { reproduction: { ...reproduction, tests: result.tests } };
  if (result.kind === 'unrunnable') return { reproduction, unrunnable: result.reason };
  const why = result.kind === 'passes' ? 'It passes without the change.' : result.feedback;
  notice(`The test no longer shows the issue, so it proves nothing. ${why.slice(0, 500)}`);
  return {};
}

function outcomeOf(
  { result, reason }: Proof,
  notes: Note[],
  reproduction: Reproduction | undefined,
): Outcome {
  // No coder can fix a test that breaks another, and only the tester's own goes back, once.
  const isStuck =
    reproduction?.breaks && (reproduction.isRewritten === true || reproduction.source !== 'tester');
  if (notes.length > 0 && !isStuck) return { kind: 'changes-requested', notes };
  return result === 'unverified' || isStuck ? { kind: 'inconclusive', reason } : PASSED;
}

/** Proves `head` against the base. `more` may prove other commits in the same way. */
export async function proveCommit(
  context: ModelFreeContext,
  head: string,
  options: {
    fullSuite: boolean;
    strength: boolean | undefined;
    more?(proof: Proof, prove: (commit: string) => Promise<Proof>): Promise<StageResult<'delivery'>['work']>;
  },
): Promise<StageResult<'candidate' | 'reproduce' | 'delivery'>> {
  const { job, root, codebase } = context;
  const base = job.testsFor ?? job.base.commit;
  const [before, after, tree] = await Promise.all([
    Sources.at(context, base),
    Sources.at(context, head),
    treeOf(root, head),
  ]);
  const changes = await changesBetween(root, base, head);
  const files = await touchedFiles(before, changes);
  const risks = job.testsFor
    ? []
    : await diffRisks(codebase, before, after, files, { ...job.base, planned: job.work.plan?.risks });
  const size = changes
    .flatMap(({ path, hunks }) => (isTest(path) ? [] : hunks))
    .reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);

  const prove = async (
    prover: Prover,
    checks: CheckSet,
    runs: Run[],
  ): Promise<StageResult<'candidate' | 'reproduce' | 'delivery'>> => {
    const input = {
      base,
      ...(await confirmed(context, prover)),
      relatedTests: await relatedTests(codebase, after.paths, files),
      fullSuite: options.fullSuite,
      ownTests: job.testsFor !== undefined,
    };
    const accepting = (proof: Proof) => withAccepted(proof, job.work.acceptedTestChanges);
    const {
      failures,
      reproductionBreaks: breaks,
      ...proved
    } = await prover.prove({ ...input, head, strength: options.strength });
    const proof = accepting(await withSandboxFailures(context, checks, proved.proof, runs));
    const reproduction = input.reproduction && { ...input.reproduction, breaks };
    const told = proof.result === 'failed' && failures.length === 0 ? [{ text: proof.reason }] : failures;
    const notes = told.map((failure): Note => ({ from: 'tests', ...failure }));
    const more = await options.more?.(proof, async (commit) =>
      accepting((await prover.prove({ ...input, head: commit })).proof),
    );
    // The reviewer checks that the notes of this round were dealt with.
    const open = notes.length > 0 ? notes : job.work.notes.filter(({ from }) => from !== 'tests');
    return {
      outcome: outcomeOf(proof, notes, reproduction),
      work: { proof, risks, size, reproduction, notes: open, ...more },
    };
  };
  return withProver(
    context,
    files.map(({ path }) => path),
    prove,
    (reason) => ({
      outcome: { kind: 'inconclusive', reason },
      work: { risks, proof: unverified(tree, reason) },
    }),
  );
}

export const verify = (context: ModelFreeContext) =>
  proveCommit(context, context.job.work.head, { fullSuite: false, strength: context.job.measuresStrength });

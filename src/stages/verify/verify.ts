import type { Prover } from '../../checks/prover';
import { PASSED, type Note, type Outcome } from '../../domain/outcome';
import type { Proof, Reproduction } from '../../domain/proof';
import { changesBetween } from '../../git/changes';
import { treeOf } from '../../git/commits';
import { withProver } from '../shared/proving';
import { relatedTests } from '../shared/related-tests';
import { Sources } from '../shared/sources';
import { settled, type ModelFreeContext, type StageResult } from '../stage';
import { diffRisks, touchedFiles } from './diff-risks';

/** A reproduction that was edited or rebased counts only once it has failed on the base again. */
async function confirmed(
  { job, notice }: ModelFreeContext,
  prover: Prover,
): Promise<Reproduction | undefined> {
  const { reproduction } = job.work;
  if (!reproduction || reproduction.tests.length > 0) return reproduction;
  const { text, type } = settled(job.work, 'intake');
  const result = await prover.reproduce(job.base.commit, reproduction.commit, reproduction.paths, {
    text,
    feature: type === 'feature',
  });
  if (result.kind === 'reproduced') return { ...reproduction, tests: result.tests };
  const why =
    result.kind === 'passes'
      ? 'It passes without the change.'
      : result.kind === 'broken'
        ? result.feedback
        : result.reason;
  notice(`The test no longer shows the issue, so it proves nothing. ${why.slice(0, 500)}`);
  return undefined;
}

function outcomeOf({ result, reason }: Proof, notes: Note[]): Outcome {
  if (result === 'failed') return { kind: 'changes-requested', notes };
  return result === 'unverified' ? { kind: 'inconclusive', reason } : PASSED;
}

/** Proves `head` against the base. `more` may go on proving other commits in the same way. */
export async function proveCommit(
  context: ModelFreeContext,
  head: string,
  options: {
    fullSuite: boolean;
    more?(proof: Proof, prove: (commit: string) => Promise<Proof>): Promise<StageResult['work']>;
  },
): Promise<StageResult> {
  const { job, root, codebase } = context;
  const base = job.base.commit;
  const [before, after, tree] = await Promise.all([
    Sources.at(context, base),
    Sources.at(context, head),
    treeOf(root, head),
  ]);
  const files = await touchedFiles(before, await changesBetween(root, base, head));
  const risks = await diffRisks(context, before, after, files);

  const prove = async (prover: Prover): Promise<StageResult> => {
    const reproduction = await confirmed(context, prover);
    const input = {
      base,
      reproduction,
      relatedTests: await relatedTests(codebase, after.paths, files),
      fullSuite: options.fullSuite,
    };
    const { proof, failures } = await prover.prove({ ...input, head });
    const told = proof.result === 'failed' && failures.length === 0 ? [{ text: proof.reason }] : failures;
    const notes = told.map((failure): Note => ({ from: 'tests', ...failure }));
    const more = await options.more?.(
      proof,
      async (commit) => (await prover.prove({ ...input, head: commit })).proof,
    );
    // The reviewer checks that the notes of this round were dealt with.
    const open = notes.length > 0 ? notes : job.work.notes.filter(({ from }) => from !== 'tests');
    return { outcome: outcomeOf(proof, notes), work: { proof, risks, reproduction, notes: open, ...more } };
  };
  return withProver(
    context,
    files.map(({ path }) => path),
    prove,
    (reason) => ({
      outcome: { kind: 'inconclusive', reason },
      work: {
        risks,
        proof: { result: 'unverified', reason, tree, tests: [], passed: 0, failed: 0, runs: [], caveats: [] },
      },
    }),
  );
}

export const verify = (context: ModelFreeContext) =>
  proveCommit(context, context.job.work.head, { fullSuite: false });

import type { Job } from '../../domain/job/job';
import type { Proof } from '../../domain/proof/proof';
import { changesBetween, commitKept } from '../../git/changes';
import { isTest } from '../testing/related-tests';
import type { ModelFreeContext, StageResult } from '../stage';
import { reproductionFor } from './kept-test';
import { proveCommit } from './verify';

/** Undoes each kept hunk in turn. If the result stays the same, no test needs that hunk. */
async function findUnneeded(
  { job, root, activity }: ModelFreeContext,
  proof: Proof,
  prove: (commit: string) => Promise<Proof>,
) {
  if (proof.result !== 'proven' && proof.result !== 'tests-pass') return {};
  const changes = await changesBetween(root, job.delivered, job.work.head);
  const kept = changes.flatMap(({ hunks }) => hunks).filter(({ id }) => job.decisions[id] !== 'rejected');
  const hunkIds: string[] = [];
  for (const hunk of kept.filter(({ path }) => !isTest(path))) {
    activity(`Undoing the hunk at ${hunk.path}:${hunk.offset + 1}`);
    const without = await commitKept(
      root,
      job.delivered,
      changes,
      (other) => other !== hunk && kept.includes(other),
    );
    if (without === job.base.commit || (await prove(without)).result === proof.result) hunkIds.push(hunk.id);
  }
  return { unneeded: { tree: proof.tree, hunkIds } };
}

/** Runs the tests on what the user has kept, and reports; nothing goes back to the coder. */
export async function recheck(
  context: ModelFreeContext,
): Promise<StageResult<'delivery' | 'candidate' | 'reproduce'>> {
  const { job } = context;
  const { kind, commit = job.work.head, base = job.base.commit } = job.work.recheck ?? {};
  const reproduction = await reproductionFor(job, commit, base);
  const asked: Job = { ...job, base: { ...job.base, commit: base }, work: { ...job.work, reproduction } };
  const { outcome, work } = await proveCommit({ ...context, job: asked }, commit, {
    fullSuite: kind === 'full-suite',
    // Nothing shows the strength of a delivery's own proof.
    strength: job.measuresStrength && kind !== 'delivery',
    ...(kind === 'needed' && { more: (proof, prove) => findUnneeded(context, proof, prove) }),
  });
  if (kind === 'delivery' && work.proof) return { outcome, work: { deliveryProof: work.proof } };
  // A reproduction that was made for this run alone leaves the job's own as it is.
  const isOwn = reproduction === job.work.reproduction;
  return { outcome, work: isOwn ? work : { ...work, reproduction: job.work.reproduction } };
}

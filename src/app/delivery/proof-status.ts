import type { UnprovenReason } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { listed } from '../../domain/text';
import { canGoStale } from '../../domain/proof/verdict';
import { changedPaths } from '../../git/changes';
import { contains } from '../../git/repository';
import { freshnessFor, untestedPaths, type Freshness } from '../jobs/freshness';
import type { OwnWork } from './warnings';
import type { MergeResult } from './merge-result';

/** What the tests say of a delivery, the most important first. */
export interface ProofStatus extends Freshness {
  doubt: UnprovenReason | undefined;
  cautions: string[];
}

/** The cause only chooses the warning's wording. The trees alone decide whether there is one. */
async function whyStale(job: Job, { base }: MergeResult, own: OwnWork, untested: string[]) {
  const { checkout } = job;
  const among = (paths: string[]) => {
    const wanted = new Set(paths);
    return untested.filter((path) => wanted.has(path));
  };
  const hasMoved = !(await contains(checkout, job.base.head, base));
  const moved = hasMoved ? among(await changedPaths(checkout, job.base.head, base)) : [];
  const uncommitted = among(own.paths);
  const causes: [UnprovenReason, boolean, string][] = [
    [
      'moved',
      moved.length > 0,
      'the branch has moved, and no test has run on its new commits together with this change',
    ],
    [
      'uncommitted',
      uncommitted.length > 0,
      `the tests ran with your own work in ${listed(uncommitted)}, and may fail without it`,
    ],
  ];
  const [doubt, , cause] = causes.find(([, holds]) => holds) ?? [
    'other hunks' as const,
    true,
    `the tests ran on other code${untested.length > 0 ? `, in ${listed(untested)}` : ''}`,
  ];
  return [doubt, `The proof is stale for this commit: ${cause}.`] as const;
}

export async function proofStatusOf(job: Job, result: MergeResult, own: OwnWork): Promise<ProofStatus> {
  const freshness = freshnessFor(job, result.tree);
  const { proof } = freshness;
  const isStale = freshness.isStale && canGoStale(proof);
  const status: (readonly [UnprovenReason, string])[] = [];
  if (proof?.result === 'failed')
    status.push([
      'failed',
      isStale ? 'The tests failed when they last ran.' : `The tests fail with this change. ${proof.reason}`,
    ]);
  if (proof && isStale)
    status.push(await whyStale(job, result, own, await untestedPaths(job, proof, result.tree)));
  if (!proof || proof.result === 'unverified')
    status.push(['unverified', `The change is not verified. ${proof?.reason ?? 'No tests were run.'}`]);
  return { proof, isStale, doubt: status[0]?.[0], cautions: status.map(([, sentence]) => sentence) };
}

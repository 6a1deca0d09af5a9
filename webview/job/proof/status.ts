import { isDelivered } from '../../../src/domain/delivery';
import { listed } from '../../../src/domain/text';
import type { ShownJob } from '../../../src/protocol/panel';
import type { Proof } from '../../../src/domain/proof/proof';
import { canGoStale } from '../../../src/domain/proof/verdict';
import type { Mark } from '../../controls/Icon.svelte';
import { facts } from '../../format';

export interface Status {
  text: string;
  mark: Mark;
}

export const RESULTS: Record<Proof['result'], Status> = {
  proven: { text: 'Proven', mark: { name: 'verified-filled', tone: 'good' } },
  'tests-pass': { text: 'Tests pass, but nothing reproduced', mark: { name: 'beaker', tone: 'accent' } },
  failed: { text: 'Proof failed', mark: { name: 'error', tone: 'bad' } },
  unverified: { text: 'Not verified', mark: { name: 'unverified', tone: 'warning' } },
};

export const STALE: Status = { text: 'Stale proof', mark: { name: 'history', tone: 'warning' } };

/** Where nothing ran, there is nothing to go stale. */
export const isStale = ({ job, proofIsStale }: ShownJob) => proofIsStale && canGoStale(job.work.proof);

export function whyStale({ job, actions, untestedPaths }: ShownJob): string {
  const ran = `These tests ran on other versions of ${listed(untestedPaths) || 'the files'}`;
  if (isDelivered(job.delivery)) return `${ran}, so they do not prove what was delivered.`;
  return `${actions.includes('rebase') ? 'Your HEAD has moved. ' : ''}${ran}, so they do not prove what you have now.`;
}

/** False once every hunk has been rejected. */
export const keepsChange = ({ job, changes }: ShownJob) =>
  job.delivered !== job.base.commit ||
  changes.some(({ hunks }) => hunks.some(({ id }) => job.decisions[id] !== 'rejected'));

/** What the proof says of the change as it is now. */
export function proofStatus(view: ShownJob, proof: Proof): Status {
  return isStale(view) ? STALE : RESULTS[proof.result];
}

/** Failures that the change is not blamed for are counted apart. */
export function tallyOf({ passed, failed, tests }: Proof): string {
  const failing = (part: string) =>
    tests.filter((test) => test.part === part && ['failed', 'timed-out'].includes(test.after)).length;
  const [old, flaky] = [failing('already-failing'), failing('flaky')];
  return facts(
    passed > 0 && `${passed} passed`,
    failed > old + flaky && `${failed - old - flaky} failed`,
    old > 0 && `${old} already failing`,
    flaky > 0 && `${flaky} flaky`,
  );
}

/** The hunks that no test needs; `undefined` unless that is known of what the user has kept. */
export function unneededHunks({ job, proofIsStale }: ShownJob): string[] | undefined {
  const { unneeded, proof } = job.work;
  return !proofIsStale && unneeded?.tree === proof?.tree ? unneeded?.hunkIds : undefined;
}

/** Why a job that tried to reproduce the issue has no reproduction. */
export function whyNotReproduced({ attempts }: ShownJob): string | undefined {
  const outcome = attempts.findLast(({ cursor }) => cursor.stage === 'reproduce')?.outcome;
  if (outcome?.kind === 'passed') return 'The test was dropped, or no longer fails without the change.';
  return outcome?.kind === 'inconclusive' ? outcome.reason : undefined;
}

/** Why a job that was to add tests has ended without any; `undefined` for every other job. */
export function whyNoTestWasAdded({ job, attempts }: ShownJob): string | undefined {
  const { testsFor, status, base, work } = job;
  if (!testsFor || status !== 'done' || work.head !== base.commit) return undefined;
  const outcome = attempts.findLast(({ cursor }) => cursor.stage === 'strengthen')?.outcome;
  if (outcome?.kind === 'inconclusive') return outcome.reason;
  if (work.proof?.result === 'failed') return 'The tests failed on your change. Fix that first.';
  if (work.proof?.strength?.level === 'strong')
    return 'The proof was strong: no gap was found for a test to close.';
  if (work.proof?.strength) return 'No test that closes a gap was kept.';
  return `No gap is known, because strength was not measured. ${work.proof?.strengthNote ?? ''}`.trim();
}

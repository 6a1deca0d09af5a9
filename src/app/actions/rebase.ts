import { takeBase } from '../../git/base';
import { keepCommit } from '../../git/commits';
import { carryOnto } from '../../git/rebase';
import { keptCommits } from '../changes';
import type { Handler } from './handler';

/** The proof stays, and shows as stale: it is bound to the old tree. */
export const rebase: Handler<'rebase'> = async ({ store, host }, job) => {
  const { checkout, work } = job;
  const base = await takeBase(checkout, job.id, host.settings().base);
  const carry = async (commit: string) => {
    const carried = await carryOnto(checkout, job.base.commit, base.commit, commit);
    await keepCommit(checkout, job.id, carried);
    return carried;
  };
  const head = await carry((await keptCommits(job)).kept);
  const reproduction = work.reproduction && {
    ...work.reproduction,
    commit: await carry(work.reproduction.commit),
    tests: [],
  };
  return store.jobs.update(job, {
    base,
    delivered: base.commit,
    decisions: {},
    work: { ...work, head, reproduction, checks: undefined, best: undefined, tried: [] },
  });
};

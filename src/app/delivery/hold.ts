import { randomUUID } from 'node:crypto';
import type { Delivery, DeliveryRequest } from '../../domain/delivery';
import type { Job, JobChanges } from '../../domain/job/job';
import { failure, problemOf } from '../../domain/problem';
import type { JobEvent } from '../../engine/events';
import { send } from '../../engine/advance';
import { GitCommandError, type CommitContext } from '../../git/user';
import { LEASE_MILLISECONDS } from '../../store/leases';
import type { Project } from '../project';

/** A job while it is being delivered. */
export interface DeliveryLease {
  /** Aborts when the job is cancelled, or another host has marked it as interrupted. */
  signal: AbortSignal;
  /** Throws, and stores nothing, once the job is no longer ours. */
  save(changes: Delivery): void;
  /** Runs `commit` in the job's worktree, with `parent` checked out. */
  commitContext(parent: string, commit: (context: CommitContext) => Promise<string>): Promise<string>;
}

/**
 * Runs `work` under a lease, as the engine runs a stage: nothing else can touch the job meanwhile, and it shows as
 * interrupted if this process dies. Undefined: the job had changed, and nothing was done.
 */
export async function withDeliveryLease(
  project: Project,
  read: Job,
  intent: DeliveryRequest,
  work: (lease: DeliveryLease) => Promise<JobChanges>,
): Promise<Job | undefined> {
  const { store, engine, events } = project;
  const holder = randomUUID();
  const claimed = store.transaction(() => {
    const delivery = {
      ...read.delivery,
      intent,
      problem: undefined,
      refusedBy: undefined,
      whenVerified: undefined,
    };
    const running = send(store, read, { type: 'deliver' }, { delivery });
    if (running) store.leases.take(running.id, holder);
    return running;
  });
  if (!claimed) return undefined;

  let job = claimed;
  const stop = new AbortController();
  const stopped = failure('The delivery was stopped. Deliver again to finish it.');
  const update = (changes: JobChanges, event?: JobEvent) => {
    const merged = { ...changes, delivery: { ...job.delivery, ...changes.delivery } };
    const stored = event ? send(store, job, event, merged) : store.jobs.update(job, merged);
    if (!stored) throw stopped;
    return (job = stored);
  };
  const worktree = project.worktreeOf(job);
  const lease: DeliveryLease = {
    signal: stop.signal,
    save: (delivery) => void update({ delivery }),
    async commitContext(parent, commit) {
      const savedByHand = await worktree.moveTo(parent);
      // After a delivery that was cut short, any changes there are its own leftovers.
      const wasCutShort = read.delivery?.intent && !read.delivery.problem;
      if (savedByHand && !wasCutShort) lease.save({ savedByHand });
      try {
        return await commit({ root: job.checkout, folder: worktree.folder, signal: stop.signal });
      } catch (error) {
        if (!stop.signal.aborted) await worktree.restore(job.work.head);
        throw error;
      }
    },
  };

  const watch = () => store.leases.holds(job.id, holder) || stop.abort(stopped);
  const timer = setInterval(() => {
    try {
      store.leases.renew(holder);
    } catch (error) {
      stop.abort(error);
    }
  }, LEASE_MILLISECONDS / 6);
  events.on('changed', watch);
  try {
    engine.changed();
    const result = await work(lease);
    return update({ ...result, delivery: { ...result.delivery, intent: undefined } }, { type: 'delivered' });
  } catch (error) {
    const refusedBy = error instanceof GitCommandError ? error.by : undefined;
    update(
      { delivery: { problem: problemOf(error).message, refusedBy } },
      { type: 'deliveryFailed', wasDone: read.status === 'done' },
    );
    throw error;
  } finally {
    clearInterval(timer);
    events.off('changed', watch);
    engine.changed();
  }
}

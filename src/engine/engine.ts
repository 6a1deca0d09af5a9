import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { withReadyMade } from '../domain/chain/agent';
import { agentsOf } from '../domain/chain/chain';
import { modelsOf, type Job } from '../domain/job/job';
import { problemOf, ProblemError, type Problem } from '../domain/problem';
import { LEASE_MILLISECONDS } from '../store/leases';
import { isInstalled } from '../agent/external/program';
import { interrupt, send } from './advance';
import { runAttempt, type AttemptHost } from './attempt';

const TICK_MILLISECONDS = 1000;

interface EngineHost extends AttemptHost {
  checkout: string;
  jobsAtOnce(): number;
  onSettled(job: Job): void;
}

/** Takes jobs from the shared queue, under a lease, and runs each until it waits or stops. */
export class Engine {
  private readonly holder = randomUUID();
  private readonly running = new Map<string, { stop: AbortController; finished: Promise<void> }>();
  private readonly timer = setInterval(() => this.guarded(() => this.tick()), TICK_MILLISECONDS).unref();
  /** Jobs that have stopped here, although the store could not yet be told. */
  private readonly stranded = new Map<string, Problem>();
  private outsideVersion: number;
  private renewedAt = 0;
  private serving = false;
  private closed = false;

  constructor(private readonly host: EngineHost) {
    this.outsideVersion = host.store.outsideVersion();
    this.interruptAbandoned();
  }

  /** From now on, runs whatever is queued. */
  serve(): void {
    this.serving = true;
    this.changed();
  }

  /** Runs one job until it waits or stops. If another host has taken it, waits for that one. */
  async run(jobId: string): Promise<Job> {
    for (;;) {
      const problem = this.stranded.get(jobId);
      if (problem) throw new ProblemError(problem);
      const job = this.host.store.jobs.get(jobId);
      if (job.status === 'queued') this.start(job);
      else if (job.status !== 'running') return job;
      await (this.running.get(jobId)?.finished ?? sleep(TICK_MILLISECONDS / 4));
    }
  }

  /** Resolves once this host has let go of the job's worktree. */
  async released(jobId: string): Promise<void> {
    await this.running.get(jobId)?.finished;
  }

  /** To be called after any write to the store: stops what was cancelled, starts what is queued, tells the host. */
  changed(): void {
    if (this.closed) return;
    for (const [jobId, { stop }] of this.running) {
      if (!this.host.store.leases.holds(jobId, this.holder)) stop.abort();
    }
    this.host.onChange();
    this.guarded(() => this.startQueued());
  }

  /** Jobs that are running become interrupted. */
  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    const running = [...this.running];
    for (const [jobId, { stop }] of running) {
      if (this.host.store.leases.holds(jobId, this.holder)) interrupt(this.host.store, jobId, Date.now());
      stop.abort();
    }
    await Promise.all(running.map(([, { finished }]) => finished));
  }

  private tick(): void {
    const { store } = this.host;
    if (this.running.size > 0 && Date.now() - this.renewedAt > LEASE_MILLISECONDS / 6) {
      store.leases.renew(this.holder);
      this.renewedAt = Date.now();
    }
    this.interruptStranded();
    const version = store.outsideVersion();
    if (this.interruptAbandoned() || version !== this.outsideVersion) this.changed();
    // A key or a server may have been added since a queued job was passed over.
    else this.guarded(() => this.startQueued());
    this.outsideVersion = version;
  }

  private interruptAbandoned(): boolean {
    const { store } = this.host;
    if (store.leases.abandoned(this.holder).length === 0) return false;
    store.transaction(() => {
      for (const { jobId, renewedAt } of store.leases.abandoned(this.holder))
        interrupt(store, jobId, renewedAt);
    });
    return true;
  }

  private interruptStranded(): void {
    for (const [jobId, problem] of this.stranded) {
      if (this.host.store.leases.holds(jobId, this.holder))
        interrupt(this.host.store, jobId, Date.now(), problem);
      this.stranded.delete(jobId);
      this.host.onChange();
    }
  }

  private async startQueued(): Promise<void> {
    const { store, models, checkout } = this.host;
    const hasRoom = () => this.serving && !this.closed && this.running.size < this.host.jobsAtOnce();
    if (!hasRoom()) return;
    for (const { id } of store.jobs.queued(checkout)) {
      const job = store.jobs.find(id);
      if (job?.status !== 'queued') continue;
      const reachable = await Promise.all([
        ...modelsOf(job).map((model) => models.canReach(model)),
        ...agentsOf(job.chain, Object.values(job.models)).map((name) => this.hasAgent(name)),
      ]);
      if (!hasRoom()) return;
      if (reachable.every(Boolean)) this.start(job);
    }
  }

  private async hasAgent(name: string): Promise<boolean> {
    const agent = withReadyMade(this.host.agents()).find((one) => one.name === name);
    return agent !== undefined && isInstalled(agent);
  }

  private start(queued: Job): void {
    const { store } = this.host;
    if (this.running.has(queued.id)) return;
    const job = store.transaction(() => {
      const claimed = send(store, queued, { type: 'started' });
      if (claimed) store.leases.take(claimed.id, this.holder);
      return claimed;
    });
    if (!job) return;
    const stop = new AbortController();
    const finished = this.drive(job, stop.signal).finally(() => {
      this.running.delete(job.id);
      this.guarded(() => this.changed());
    });
    this.running.set(job.id, { stop, finished });
  }

  private async drive(job: Job, stop: AbortSignal): Promise<void> {
    const host = { ...this.host, onChange: () => this.changed() };
    try {
      let current: Job | undefined = job;
      while (current?.status === 'running') current = await runAttempt(host, current, stop);
      if (current) this.host.onSettled(current);
    } catch (error) {
      // Only the store itself can fail here, as on a full disk.
      this.host.log(`Job ${job.id} stopped: ${problemOf(error).message}`);
      this.stranded.set(job.id, problemOf(error));
      this.guarded(() => this.interruptStranded());
    }
  }

  /** Background work must never take the host down. */
  private guarded(work: () => unknown): void {
    (async () => await work())().catch((error: unknown) => this.host.log(problemOf(error).message));
  }
}

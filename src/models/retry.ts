import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError, type Problem } from '../domain/problem';

/** Seconds before each further attempt. A busy service needs longer than a connection that broke. */
const WAITS = { busy: [1, 2, 4, 8, 16, 30], error: [0.25, 1] };
const LONGEST_WAIT_SECONDS = 60;

/** A failure that may pass by itself. */
export class TemporaryProblem extends ProblemError {
  constructor(
    problem: Problem,
    readonly retry: { kind: keyof typeof WAITS; reason: string; afterSeconds?: number },
  ) {
    super(problem);
  }
}

/** A server refuses a part of the request that it can be asked without. */
export class RefusedPart extends ProblemError {
  constructor(
    problem: Problem,
    /** `call`: it takes tools, but could not read the call that its model wrote. */
    readonly part: 'tools' | 'call' | 'reasoning',
  ) {
    super(problem);
  }
}

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  { signal, onWaiting }: { signal: AbortSignal; onWaiting?: (label: string) => void },
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof TemporaryProblem) || signal.aborted) throw error;
      const { kind, reason, afterSeconds } = error.retry;
      const usual = WAITS[kind][failures];
      if (usual === undefined || (afterSeconds ?? 0) > LONGEST_WAIT_SECONDS) throw error;
      const seconds = afterSeconds ?? usual;
      onWaiting?.(`${reason}. Retrying in ${Math.ceil(seconds)} s`);
      await sleep(seconds * 1000, undefined, { signal }).catch(() => Promise.reject(error));
    }
  }
}

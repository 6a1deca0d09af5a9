import { assign, fromPromise, setup } from 'xstate';
import { JobAction, type JobActionType } from '../domain/job/action';
import { Stage } from '../domain/job/cursor';
import type { Job, JobStatus } from '../domain/job/job';
import { stackAllows } from '../domain/stack/steps';
import { openTestChanges } from '../domain/proof/verdict';

/** Runs the job's current stage and stores the outcome. Undefined: the job is no longer ours. */
type RunAttempt = (job: Job) => Promise<Job | undefined>;

const STOPPED: JobStatus[] = ['failed', 'cancelled', 'interrupted'];

/** The state that a stored job is in. Snapshots are never stored; this is how one is found again. */
function stateOf({ status, cursor, delivery }: Job) {
  if (STOPPED.includes(status)) return 'stopped';
  // A round that was never sent is still the user's to keep.
  if (delivery?.applied ?? (delivery?.progress?.state === 'merged' && status === 'done')) return 'applied';
  return cursor.stage === 'delivery' && status === 'running' ? 'delivering' : cursor.stage;
}

const machineSetup = setup({
  types: {
    context: {} as { job: Job },
    input: {} as { job: Job },
    events: {} as { type: JobActionType },
    tags: {} as 'settled',
  },
  actors: {
    attempt: fromPromise<Job | undefined, Job>(() =>
      Promise.reject(new Error('No attempt runner was provided.')),
    ),
  },
  guards: {
    hasChange: ({ context: { job } }) =>
      job.cursor.stage !== 'delivery' && (job.work.best !== undefined || job.work.head !== job.delivered),
    hasReproduction: ({ context: { job } }) =>
      job.work.reproduction !== undefined && job.chain.steps.some(({ role }) => role === 'verify'),
    hasOpenTestChanges: ({ context: { job } }) => openTestChanges(job.work.proof).length > 0,
    hasPullRequest: ({ context: { job } }) => job.delivery?.pullRequest !== undefined,
    testsPass: ({ context: { job } }) =>
      job.work.proof?.result === 'proven' || job.work.proof?.result === 'tests-pass',
  },
});

/** An action is stored first, and the machine then finds its state again from the stored job. */
const allow = (...actions: JobActionType[]) => Object.fromEntries(actions.map((type) => [type, 'routing']));

const working = machineSetup.createStateConfig({
  invoke: {
    src: 'attempt',
    input: ({ context }) => context.job,
    onDone: [
      { guard: ({ event }) => event.output === undefined, target: 'released' },
      { target: 'routing', actions: assign(({ context, event }) => ({ job: event.output ?? context.job })) },
    ],
  },
  on: allow('instruct', 'cancel'),
});

const gate = (...actions: JobActionType[]) =>
  machineSetup.createStateConfig({ tags: 'settled', on: allow(...actions, 'retry', 'rebase', 'discard') });

const machine = machineSetup.createMachine({
  id: 'job',
  context: ({ input }) => input,
  initial: 'routing',
  states: {
    routing: {
      always: [...Stage.options, 'delivering', 'applied', 'stopped'].map((state) => ({
        guard: ({ context }: { context: { job: Job } }) => stateOf(context.job) === state,
        target: state,
      })),
    },
    intake: working,
    locate: working,
    question: gate('answer', 'relocate', 'cancel'),
    candidates: gate('pickFiles', 'relocate', 'cancel'),
    plan: working,
    approval: gate('approve', 'approveAndDeliver', 'reject', 'editPlan', 'replan', 'relocate', 'cancel'),
    commands: gate('allowCommands', 'cancel'),
    permission: gate('permit', 'cancel'),
    reproduce: working,
    code: working,
    scope: gate('widen', 'cancel'),
    verify: working,
    strengthen: working,
    review: working,
    delivery: {
      tags: 'settled',
      on: {
        ...allow('decide', 'deliver', 'requestChanges', 'reprove', 'retry', 'rebase', 'discard'),
        addressReview: { guard: 'hasPullRequest', target: 'routing' },
        checkNeeded: { guard: 'testsPass', target: 'routing' },
        overruleTest: { guard: 'hasReproduction', target: 'routing' },
        adoptTest: { guard: 'hasReproduction', target: 'routing' },
        acceptTestChanges: { guard: 'hasOpenTestChanges', target: 'routing' },
        refuseTestChanges: { guard: 'hasOpenTestChanges', target: 'routing' },
      },
    },
    delivering: { tags: 'settled', on: allow('cancel') },
    applied: { tags: 'settled', on: allow('discard') },
    recheck: working,
    stopped: {
      tags: 'settled',
      on: {
        ...allow('resume', 'retry', 'rebase', 'discard'),
        offer: { guard: 'hasChange', target: 'routing' },
      },
    },
    released: { tags: 'settled' },
  },
});

export const machineFor = (runAttempt: RunAttempt) =>
  machine.provide({ actors: { attempt: fromPromise(({ input }) => runAttempt(input)) } });

const ACTION_TYPES = JobAction.options.map((option) => option.shape.type.value);

export function actionsFor(job: Job): JobActionType[] {
  const snapshot = machine.resolveState({ value: stateOf(job), context: { job } });
  return ACTION_TYPES.filter((type) => snapshot.can({ type }) && stackAllows(job, type));
}

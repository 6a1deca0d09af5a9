import { initialTransition, transition } from 'xstate';
import { isDelivered, isMerged } from '../domain/delivery';
import { JobAction, type JobActionType } from '../domain/job/action';
import { withBestCandidate } from '../domain/job/candidate';
import { firstCursor, Stage, stepWith, WorkStage, type Gate } from '../domain/job/cursor';
import type { Job, JobChanges, JobStatus, NewJob } from '../domain/job/job';
import type { Need } from '../domain/job/outcome';
import { openTestChanges } from '../domain/proof/verdict';
import { stackAllows } from '../domain/stack/steps';
import {
  afterApproval,
  afterCode,
  afterLocate,
  afterReproduce,
  afterReview,
  afterStrengthen,
  afterVerify,
  anotherRound,
  backTo,
  changing,
  jobSetup,
  moving,
  onlyIf,
  transitionsOf as edges,
  verifyAgain,
  type Edge,
} from './edges';
import type { JobEvent } from './events';

const becomes = (status: JobStatus) => () => ({ status });
const stays = edges({});

const stage = <On>(name: WorkStage, on: On) => ({
  id: name,
  entry: changing(moving(() => ({ stage: name, asker: undefined }))),
  on,
});
const gate = <On>(name: Gate, on: On) => ({ id: name, entry: changing(moving(() => ({ stage: name }))), on });

const asksFor = (...needs: Need[]) =>
  edges(
    ...needs.map((need): Edge => ({
      to: need,
      when: (_job, event) => event.type === 'needsInput' && event.need === need,
      change: moving(({ cursor }) => ({ asker: cursor.stage })),
    })),
  );
const backToAsker = edges(...backTo(WorkStage.options, ({ cursor }) => cursor.asker));

const cancel = edges({ to: 'stopped', change: becomes('cancelled') });
const interrupted = edges({
  to: 'stopped',
  change: (_job, event) => ({
    status: 'interrupted',
    problem: 'problem' in event ? event.problem : undefined,
  }),
});
const relocate = edges({ to: 'locate', change: ({ chain }) => ({ cursor: firstCursor(chain) }) });
const retry = edges(
  ...backTo(WorkStage.exclude(['recheck']).options, (_job, event) =>
    event.type === 'retry' ? event.from.stage : undefined,
  ).map((edge): Edge => ({
    ...edge,
    change: (_job, event) => (event.type === 'retry' ? { cursor: event.from } : {}),
  })),
);

const recheck: Edge = { to: 'recheck' };
const hasOpenTestChanges: Edge['when'] = (_job, _event, { work }) => openTestChanges(work.proof).length > 0;
const isApplied = ({ delivery, status }: Job) =>
  // A round that was never sent is still the user's to keep.
  delivery?.applied !== undefined || (isMerged(delivery) && status === 'done');

/** A failed attempt leaves the cursor, so that resuming repeats only that attempt. */
const working = jobSetup.createStateConfig({
  entry: changing(becomes('queued')),
  initial: 'intake',
  on: {
    started: edges({ when: ({ status }) => status === 'queued', change: becomes('running') }),
    needsInput: asksFor('commands', 'permission'),
    failed: edges({
      to: 'stopped',
      change: (_job, event) => ({
        status: 'failed',
        problem: 'problem' in event ? event.problem : undefined,
      }),
    }),
    instruct: stays,
    interrupted,
    cancel,
  },
  states: {
    intake: stage('intake', { finished: edges({ to: 'locate' }) }),
    locate: stage('locate', {
      finished: edges(...afterLocate),
      needsInput: asksFor('question', 'candidates'),
    }),
    plan: stage('plan', { finished: edges({ to: 'approval' }) }),
    reproduce: stage('reproduce', { finished: edges(...afterReproduce) }),
    code: stage('code', { finished: edges(...afterCode), needsInput: asksFor('scope') }),
    verify: stage('verify', { finished: edges(...afterVerify) }),
    strengthen: stage('strengthen', { finished: edges(...afterStrengthen) }),
    review: stage('review', { finished: edges(...afterReview) }),
    recheck: stage('recheck', { finished: edges({ to: 'delivery' }) }),
  },
});

const waiting = jobSetup.createStateConfig({
  entry: changing(becomes('waiting')),
  initial: 'question',
  on: { retry, rebase: stays, cancel, discard: cancel },
  states: {
    question: gate('question', { answer: edges({ to: 'locate' }), relocate }),
    candidates: gate('candidates', { pickFiles: edges({ to: 'locate' }), relocate }),
    approval: gate('approval', {
      approve: edges(...afterApproval),
      approveAndDeliver: edges(...afterApproval),
      editPlan: stays,
      replan: edges({ to: 'plan' }),
      reject: cancel,
      relocate,
    }),
    commands: gate('commands', { allowCommands: backToAsker }),
    permission: gate('permission', { permit: backToAsker }),
    scope: gate('scope', { widen: edges({ to: 'code' }) }),
  },
});

/** The best candidate is offered. The job is done at once if that leaves nothing new to decide. */
function arrive(job: Job, event: JobEvent): Partial<Job> {
  const work = withBestCandidate(job.work);
  const hasNothingNew =
    work.head === job.delivered || (job.cursor.stage === 'recheck' && work.recheck?.wasDone === true);
  const isDone =
    event.type === 'delivered' ||
    (event.type === 'deliveryFailed' && event.wasDone) ||
    (event.type === 'finished' && hasNothingNew);
  return {
    work,
    cursor: { ...job.cursor, stage: 'delivery', asker: undefined },
    status: isDone ? 'done' : 'ready',
  };
}

const delivery = jobSetup.createStateConfig({
  id: 'delivery',
  entry: changing(arrive),
  always: edges({ to: 'applied', when: isApplied }),
  on: {
    decide: edges({
      change: (_job, event) => ({ status: event.type === 'decide' && event.isComplete ? 'done' : 'ready' }),
    }),
    deliver: edges({ to: 'delivering' }),
    requestChanges: edges(...anotherRound),
    addressReview: edges(...onlyIf((job) => job.delivery?.pullRequest !== undefined, anotherRound)),
    reprove: edges(recheck),
    checkNeeded: edges({
      ...recheck,
      when: ({ work: { proof } }) => proof?.result === 'proven' || proof?.result === 'tests-pass',
    }),
    overruleTest: edges(verifyAgain),
    adoptTest: edges(verifyAgain),
    acceptTestChanges: edges({ when: hasOpenTestChanges }),
    refuseTestChanges: edges(...onlyIf(hasOpenTestChanges, anotherRound)),
    rebase: edges(
      {
        when: (job) => job.work.head !== job.delivered && !isDelivered(job.delivery),
        change: becomes('ready'),
      },
      {},
    ),
    pullRequestChanged: stays,
    joinedStack: edges({ change: becomes('done') }),

    retry,
    discard: cancel,
  },
});

/** The only thing that moves a job. It is never run as an actor: `afterEvent` applies one transition to a row. */
export const jobMachine = jobSetup.createMachine({
  id: 'job',
  context: ({ input }) => input,
  initial: 'created',
  on: {
    // The user's branch has the change by then, whatever the job was asked to do meanwhile.
    stackApplied: edges({
      to: 'applied',
      change: ({ cursor }) => ({ status: 'done', cursor: { ...cursor, stage: 'delivery' } }),
    }),
  },
  states: {
    created: {
      always: edges(
        { to: 'intake', when: ({ testsFor }) => testsFor === undefined },
        // A job that only adds tests starts from the user's change, and from its proof if there is one.
        ...(['strengthen', 'verify'] as const).map((to): Edge => ({
          to,
          when: ({ work }) => (work.proof !== undefined) === (to === 'strengthen'),
          change: moving(({ chain }) => ({ step: stepWith(chain, 'verify') })),
        })),
      ),
    },
    working,
    waiting,
    delivery,
    delivering: {
      id: 'delivering',
      entry: changing(becomes('running')),
      on: {
        delivered: edges({ to: 'delivery' }),
        deliveryFailed: edges({ to: 'delivery' }),
        interrupted,
        cancel,
      },
    },
    applied: { id: 'applied', on: { pullRequestChanged: stays, discard: cancel } },
    stopped: {
      id: 'stopped',
      exit: changing(() => ({ problem: undefined })),
      on: {
        resume: edges(...backTo(Stage.options, ({ cursor }) => cursor.stage)),
        offer: edges({
          to: 'delivery',
          when: (_job, _event, { cursor, work, delivered }) =>
            cursor.stage !== 'delivery' && (work.best !== undefined || work.head !== delivered),
        }),
        retry,
        rebase: stays,
        discard: edges({ change: becomes('cancelled') }),
      },
    },
  },
});

/** Snapshots are never stored; this finds a stored job's state again. */
export function stateOf(job: Job) {
  const { status, cursor } = job;
  if (status === 'failed' || status === 'cancelled' || status === 'interrupted') return 'stopped';
  if (cursor.stage !== 'delivery')
    return WorkStage.safeParse(cursor.stage).success ? { working: cursor.stage } : { waiting: cursor.stage };
  if (status === 'running') return 'delivering';
  return isApplied(job) ? 'applied' : 'delivery';
}

export const snapshotOf = (stored: Job, changes: JobChanges = {}) =>
  jobMachine.resolveState({ value: stateOf(stored), context: { stored, job: { ...stored, ...changes } } });

/** Puts a new job at its first stage. */
export function firstState(created: NewJob): Job {
  const job: Job = { ...created, cursor: firstCursor(created.chain), status: 'queued' };
  return initialTransition(jobMachine, { stored: job, job })[0].context.job;
}

/** The job once `event` has happened to it. `changes` is the data that comes with the event. */
export function afterEvent(stored: Job, event: JobEvent, changes?: JobChanges): Job {
  const snapshot = snapshotOf(stored, changes);
  if (!snapshot.can(event))
    throw new Error(
      `A ${stored.status} job at ${stored.cursor.stage} cannot take the event "${event.type}".`,
    );
  return transition(jobMachine, snapshot, event)[0].context.job;
}

const ACTION_TYPES = JobAction.options.map((option) => option.shape.type.value);

export function actionsFor(job: Job): JobActionType[] {
  const snapshot = snapshotOf(job);
  const sampleOf = (type: JobActionType): JobEvent => {
    if (type === 'decide') return { type, isComplete: false };
    return type === 'retry' ? { type, from: firstCursor(job.chain) } : { type };
  };
  return ACTION_TYPES.filter((type) => stackAllows(job, type) && snapshot.can(sampleOf(type)));
}

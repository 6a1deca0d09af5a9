import { assign, setup } from 'xstate';
import { startOf, withFreshCandidate } from '../domain/job/candidate';
import { isGate, STAGE_OF_ROLE, stepAhead, stepWith, type Cursor, type Stage } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import { tasksOf } from '../domain/job/tasks';
import type { JobEvent } from './events';

/** `stored` is the job as it was read; `job` also has the data that comes with the event. */
export interface JobContext {
  stored: Job;
  job: Job;
}

export const jobSetup = setup({
  types: { context: {} as JobContext, input: {} as JobContext, events: {} as JobEvent },
});

type Guard = (job: Job, event: JobEvent, stored: Job) => boolean;
type Change = (job: Job, event: JobEvent) => Partial<Job>;

/** A guarded transition. Of an event's edges, the first whose guard holds is taken. */
export interface Edge {
  /** Absent: the job stays where it is. */
  to?: Stage | 'delivering' | 'applied' | 'stopped';
  /** Its label in the diagram. */
  label?: string;
  when?: Guard;
  change?: Change;
}

export const changing = (change: Change) =>
  assign<JobContext, JobEvent, undefined, JobEvent, never>({
    job: ({ context: { job }, event }) => ({ ...job, ...change(job, event) }),
  });

export const transitionsOf = (...edges: Edge[]) =>
  edges.map(({ to, label, when = () => true, change = () => ({}) }) => ({
    target: to && `#${to}`,
    description: label,
    guard: ({ context, event }: { context: JobContext; event: JobEvent }) =>
      when(context.job, event, context.stored),
    actions: changing(change),
  }));

export const moving =
  (to: (job: Job) => Partial<Cursor>): Change =>
  (job) => ({ cursor: { ...job.cursor, ...to(job) } });

/** The same edges, for when `guard` holds too. */
export const onlyIf = (guard: Guard, edges: Edge[]): Edge[] =>
  edges.map((edge) => ({ ...edge, when: (...facts) => guard(...facts) && (edge.when?.(...facts) ?? true) }));

/** Back to the stage that a cursor names. Rows keep that history, since snapshots are never stored. */
export const backTo = (stages: readonly Stage[], stageOf: (job: Job, event: JobEvent) => Stage | undefined) =>
  stages.map((to): Edge => ({ to, when: (job, event) => stageOf(job, event) === to }));

const atStep = (step: number) => ({ step, task: 0, follows: undefined, returnTo: undefined });

function stageOfStep({ chain }: Job, step: number): Stage {
  const role = chain.steps[step]?.role;
  return role ? STAGE_OF_ROLE[role] : 'delivery';
}

/** To a step of the chain, whose role says which of `stages` that is. Past the last step lies delivery. */
const toStep = (stages: Stage[], stepOf: (job: Job) => number): Edge[] =>
  stages.map((to) => ({
    to,
    when: (job) => stageOfStep(job, stepOf(job)) === to,
    change: moving((job) => {
      if (isGate(to)) return {};
      const step = stepOf(job);
      return { ...atStep(step), ...(to === 'code' && step > firstCoder(job) && { follows: true }) };
    }),
  }));

const firstCoder = ({ chain }: Job) => stepWith(chain, 'coder');
const nextStep = ({ cursor }: Job) => cursor.step + 1;
const loopTarget = ({ chain: { steps }, cursor }: Job) =>
  steps.findIndex(({ id }) => id === steps[cursor.step]?.loopTo);

const resultOf = (event: JobEvent) => (event.type === 'finished' ? event.result : undefined);
const requestsChanges = (event: JobEvent) => resultOf(event) === 'changes-requested';

/** Against a test that is wrong, no new candidate would do better. */
const isStillFailing = ({ work: { best, reproduction } }: Job) =>
  // Only the tests leave notes on a change that special-cases them.
  (best?.proof.result === 'failed' || best?.notes.some(({ from }) => from === 'tests') === true) &&
  !reproduction?.objection &&
  !reproduction?.breaks;

const isUntested = (job: Job) => !job.work.proof && job.work.head !== startOf(job);

const hasTester = ({ chain }: Job) => stepWith(chain, 'tester') >= 0;

/** Without a reproduction, a tester has already failed to test the issue, or there is no behaviour to test. */
const hasGaps = ({ testsFor, work: { proof, wasStrengthened } }: Job) =>
  !wasStrengthened &&
  proof?.strength?.level === 'weak' &&
  (proof.ledger?.reproduction.state === 'passes' || testsFor !== undefined);

const onward = toStep(['code', 'verify', 'review', 'delivery'], nextStep).map((edge) => ({
  ...edge,
  label: 'next step',
}));

const newCandidate: Edge = {
  to: 'code',
  label: 'new candidate',
  when: ({ cursor }) => cursor.candidate < cursor.lastCandidate,
  change: (job) => ({
    work: withFreshCandidate(job),
    cursor: {
      ...job.cursor,
      ...atStep(firstCoder(job)),
      round: 1,
      lastRound: job.chain.maxRounds,
      candidate: job.cursor.candidate + 1,
    },
  }),
};

const giveUp: Edge = { to: 'delivery', label: 'out of tries' };

const verifyAhead = ({ chain, cursor }: Job) => stepAhead(chain, cursor, 'verify');

const afterLastRound: Edge[] = [
  // Where the tests come after the review, a change that the reviewer never passed still gets its proof.
  {
    to: 'verify',
    when: (job) => isUntested(job) && verifyAhead(job) >= 0,
    change: moving((job) => ({ ...atStep(verifyAhead(job)), lastRound: job.cursor.round })),
  },
  ...onlyIf(isStillFailing, [newCandidate]),
  giveUp,
];

const afterJudging: Edge[] = [
  ...onlyIf(
    (job, event) => requestsChanges(event) && loopTarget(job) >= 0,
    [
      {
        to: 'code',
        label: 'next round',
        when: ({ cursor }) => cursor.round < cursor.lastRound,
        change: moving((job) => ({ ...atStep(loopTarget(job)), round: job.cursor.round + 1 })),
      },
      ...afterLastRound,
    ],
  ),
  ...onward,
];

export const afterLocate = toStep(['plan', 'reproduce', 'code'], () => 0);

export const afterApproval = toStep(['reproduce', 'code'], nextStep);

export const afterReproduce = toStep(['code', 'verify'], (job) => job.cursor.returnTo ?? nextStep(job));

export const afterCode: Edge[] = [
  // A coder with nothing new ends the loop: the same checks would say the same.
  ...onlyIf(
    (job, event) => resultOf(event) === 'inconclusive' && !job.cursor.follows,
    [...onlyIf(({ cursor }) => cursor.round === 1, [newCandidate, giveUp]), ...afterLastRound],
  ),
  {
    to: 'code',
    label: 'next task',
    when: (job) => job.cursor.task + 1 < tasksOf(job).length,
    change: moving(({ cursor }) => ({ task: cursor.task + 1 })),
  },
  ...onward,
];

export const afterVerify: Edge[] = [
  ...onlyIf(hasTester, [
    {
      to: 'reproduce',
      label: 'its test breaks another',
      when: (job, event) => requestsChanges(event) && job.work.reproduction?.breaks !== undefined,
      change: moving(({ chain, cursor }) => ({
        ...atStep(stepWith(chain, 'tester')),
        returnTo: cursor.step,
      })),
    },
    {
      to: 'strengthen',
      label: 'weak proof',
      when: (job, event) => !requestsChanges(event) && hasGaps(job),
    },
  ]),
  ...afterJudging,
];

export const afterStrengthen: Edge[] = [
  { to: 'verify', label: 'tests added', when: (_job, event) => resultOf(event) === 'passed' },
  ...onward,
];

export const afterReview = afterJudging;

const oneMoreRound = ({ cursor }: Job) => ({ round: cursor.round + 1, lastRound: cursor.round + 1 });

/** A request at delivery buys one round. A job that only adds tests has no coder, so its tester gets it. */
export const anotherRound: Edge[] = [
  { to: 'strengthen', when: (job) => firstCoder(job) < 0, change: moving(oneMoreRound) },
  {
    to: 'code',
    change: moving((job) => ({
      ...atStep(firstCoder(job)),
      ...oneMoreRound(job),
      lastCandidate: job.cursor.candidate,
    })),
  },
];

/** With another test to pass, the coder gets all its rounds again. */
export const verifyAgain: Edge = {
  to: 'verify',
  when: (_job, _event, { work, chain }) => work.reproduction !== undefined && stepWith(chain, 'verify') >= 0,
  change: moving(({ chain, cursor }) => ({
    step: stepWith(chain, 'verify'),
    lastRound: cursor.round + chain.maxRounds - 1,
    lastCandidate: cursor.candidate,
  })),
};

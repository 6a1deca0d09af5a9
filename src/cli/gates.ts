import type { CommandsAnswer, JobAction } from '../domain/job/action';
import { isGate, type Gate } from '../domain/job/cursor';
import type { Job } from '../domain/job/job';
import { describeRequest, patternOf } from '../domain/job/permission';
import type * as Prompts from './prompts';

interface GateInTerminal {
  /** What `--yes` does. It never lets the coder write outside the plan. */
  unattended: JobAction;
  /** What `--yes` has decided, where the user should see it. */
  passedBy?(job: Job): string[];
  ask(job: Job, prompts: typeof Prompts): Promise<JobAction>;
  /** For a script: what the job waits for, and the flags of `resume` that give it. */
  describe(job: Job): string;
  /** The flag of `resume` that usually continues it. */
  flag: string;
}

const describeCommands = ({ requestedCommands }: Job['work']) =>
  [
    'Proving the change runs these commands, and the tests that a model writes:',
    ...requestedCommands.map((one) => `  ${one}`),
  ].join('\n');

const describeTestCommands = ({ plan }: Job['work']) =>
  plan?.testCommands?.length
    ? [
        'Approving the plan allows these commands, and the tests that a model writes:',
        ...plan.testCommands.map((one) => `  ${one}`),
      ]
    : [];

const describeCommand = ({ commandRequest: request }: Job['work']) =>
  request ? `${describeRequest(request)}\n  ${request.command}` : '';

const GATES: Record<Exclude<Gate, 'delivery'>, GateInTerminal> = {
  question: {
    flag: '--answer TEXT',
    unattended: { type: 'answer', text: '' },
    async ask({ work }, { askText, choose }) {
      const { text = '', suggestions = [] } = work.understanding?.question ?? {};
      const choice = await choose<string | null>(text, [
        ...suggestions.map((suggestion): [string, string] => [suggestion, suggestion]),
        ['Something else…', null],
        ['Skip the question', ''],
      ]);
      return { type: 'answer', text: choice ?? (await askText('Your answer')) };
    },
    describe: ({ work }) => {
      const { text = '', suggestions = [] } = work.understanding?.question ?? {};
      return [
        text,
        ...suggestions.map((one) => `- ${one}`),
        'Answer with --answer TEXT, or skip with --yes.',
      ].join('\n');
    },
  },
  candidates: {
    flag: '--files PATH...',
    unattended: { type: 'pickFiles', paths: [] },
    async ask({ work }, { chooseSome }) {
      const choices = (work.understanding?.candidates ?? []).map(({ path, reasons }): [string, string] => [
        `${path}  (${reasons.join('; ')})`,
        path,
      ]);
      const paths =
        choices.length > 0
          ? await chooseSome('Which files is it about? Select none to use the best guess.', choices)
          : [];
      return { type: 'pickFiles', paths };
    },
    describe: ({ work }) =>
      [
        'Still unsure which files it is about:',
        ...(work.understanding?.candidates ?? []).map(({ path }) => `- ${path}`),
        'Select files with --files PATH..., or use the best guess with --yes.',
      ].join('\n'),
  },
  approval: {
    flag: '--approve',
    unattended: { type: 'approve' },
    async ask({ work }, { askText, choose }) {
      const commands = describeTestCommands(work);
      const aboutTests: [string, CommandsAnswer][] = [
        ['Approve, and always allow these commands in this repository', 'always'],
        ['Approve, but do not run the tests', 'never'],
      ];
      const choice = await choose<CommandsAnswer | 'replan' | 'reject'>(
        [...commands, 'Approve this plan?'].join('\n'),
        [
          ['Approve', 'job'],
          ['Ask for another plan…', 'replan'],
          ['Reject', 'reject'],
          ...(commands.length > 0 ? aboutTests : []),
        ],
      );
      if (choice === 'replan')
        return { type: choice, instruction: await askText('What should be different?') };
      return choice === 'reject' ? { type: choice } : { type: 'approve', commands: choice };
    },
    describe: ({ work }) =>
      [
        ...describeTestCommands(work),
        'The plan needs approval. Approve it with --approve, or ask for another with --request-changes TEXT.',
      ].join('\n'),
  },
  commands: {
    flag: '--approve',
    unattended: { type: 'allowCommands', allow: 'job' },
    passedBy: ({ work }) => work.requestedCommands.map((command) => `Allowed for this job: ${command}`),
    async ask({ work }, { choose }) {
      const allow = await choose<'always' | 'job' | 'never'>(`${describeCommands(work)}\nAllow them?`, [
        ['Yes, in this repository from now on', 'always'],
        ['Yes, for this job', 'job'],
        ['No, leave the change unverified', 'never'],
      ]);
      return { type: 'allowCommands', allow };
    },
    describe: ({ work }) =>
      `${describeCommands(work)}\nAllow them with --approve, or for this job only with --yes.`,
  },
  permission: {
    flag: '--approve',
    unattended: { type: 'permit', allow: 'unattended' },
    passedBy: ({ work }) => [`Refused: ${work.commandRequest?.command ?? ''}`],
    async ask({ work }, { choose }) {
      const pattern = work.commandRequest && patternOf(work.commandRequest);
      const allow = await choose<'once' | 'pattern' | 'no'>(`${describeCommand(work)}\nAllow it?`, [
        ['Yes, this once', 'once'],
        ...(pattern ? [[`Yes, and every "${pattern} …" in this job`, 'pattern'] as [string, 'pattern']] : []),
        ['No', 'no'],
      ]);
      return { type: 'permit', allow };
    },
    describe: ({ work }) => `${describeCommand(work)}\nAllow it with --approve, or refuse with --yes.`,
  },
  scope: {
    flag: '--files PATH...',
    unattended: { type: 'widen', paths: [], unasked: true },
    passedBy: ({ work }) =>
      work.requested.map((path) => `Refused: a write to ${path}, which is outside the plan.`),
    async ask({ work }, { chooseSome }) {
      const choices = work.requested.map((path): [string, string] => [path, path]);
      return {
        type: 'widen',
        paths: await chooseSome(
          'The coder wants to edit files outside the plan. Which do you allow?',
          choices,
        ),
      };
    },
    describe: ({ work }) =>
      `The coder wants to write ${work.requested.join(', ')}, outside the plan. Allow with --files PATH..., or refuse with --yes.`,
  },
};

export const gateOf = ({ status, cursor: { stage } }: Job) =>
  status === 'waiting' && isGate(stage) && stage !== 'delivery' ? GATES[stage] : undefined;

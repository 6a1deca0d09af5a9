import { forgeTerms } from '../domain/forge';
import { isDelivered } from '../domain/delivery';
import type { Job } from '../domain/job/job';
import { whyStopped } from '../domain/job/stopped';
import { wasCutShort } from '../domain/proof/summary';
import { isAtDelivery } from '../domain/stack/steps';
import { listed, shorten } from '../domain/text';
import type { JobView } from '../protocol/job-view';
import { describeProof, describeVerdict } from '../domain/proof/describe';
import { canGoStale } from '../domain/proof/verdict';
import { applyCommands } from './apply-commands';
import { gateOf } from './gates';
import { keyVariable } from '../models/servers';
import { howToDecide } from './test-changes';

function howToResume(job: Job): string {
  const remedy = job.problem?.remedy;
  const command = `fixwright resume ${job.id}`;
  if (remedy?.action === 'setKey') return `Set ${keyVariable(remedy.provider)}, then run: ${command}`;
  if (remedy?.action === 'raiseCap') return `To continue, run: ${command} --max-${remedy.cap} NUMBER`;
  if (remedy?.action === 'chooseModel') return `To continue, run: ${command} [--model PROVIDER:NAME]`;
  return `To continue, run: ${command} ${gateOf(job)?.flag ?? ''}`.trim();
}

function staleness({ job: { id, work }, proofIsStale, untestedPaths, actions }: JobView): string[] {
  if (!proofIsStale || !canGoStale(work.proof)) return [];
  return actions.includes('rebase')
    ? [`The proof is stale: your branch has moved. To update it, run: fixwright prove ${id} --rebase`]
    : [
        `The proof is stale: the tests ran on other versions of ${listed(untestedPaths) || 'the files'}. To update it, run: fixwright prove ${id}`,
      ];
}

/** Nothing, if the tests passed on the change as it is now. */
export function proofWarnings(view: JobView): string[] {
  const { proof } = view.job.work;
  if (!proof) return ['Not verified. No tests were run.'];
  const isBad = proof.result === 'failed' || proof.result === 'unverified';
  return [...(isBad ? [describeVerdict(proof)] : []), ...staleness(view)];
}

function proofStatusOf(view: JobView): string[] {
  const { notes, proof, possibleBugs = [] } = view.job.work;
  const open = [
    ...notes.map(({ text }) => `Still open: ${text}`),
    ...possibleBugs.map(
      ({ name, message }) =>
        `Possible bug: the extra test "${name}" fails on the change, and was left out. ${shorten(message.replace(/\s+/g, ' '), 200)}`,
    ),
  ];
  const fullSuite =
    proof && wasCutShort(proof) ? [`Run the full suite with: fixwright prove ${view.job.id} --full`] : [];
  const stale = staleness(view);
  return [...open, ...(proof && stale.length === 0 ? [...describeProof(proof), ...fullSuite] : stale)];
}

function ifTheTestIsWrong({ job: { id, work }, actions }: JobView, worktree: string | undefined): string[] {
  const { proof, reproduction } = work;
  if (proof?.result !== 'failed' || !reproduction || !actions.includes('adoptTest')) return [];
  const stillFails = proof.tests.some(({ part, after }) => part === 'reproduction' && after !== 'passed');
  if (!stillFails && !reproduction.objection) return [];
  return [
    `If the test is wrong, edit ${reproduction.paths.join(', ')} in ${worktree ?? 'the job’s worktree'}`,
    `and verify the change against your version with: fixwright prove ${id} --my-test`,
    `Or remove the test with: fixwright prove ${id} --without-test`,
  ];
}

/** A branch that starts with a snapshot of the user's uncommitted work is not named: pushing it would publish that. */
const placeOf = ({ base, branch }: Job) =>
  base.commit === base.head ? `on branch ${branch}` : 'kept with the job';

function nextCommands(job: Job): string[] {
  const { id, checkout, work, delivery } = job;
  if (delivery?.landing)
    return [
      'The commit did not finish, so the change may be in some of your files, uncommitted.',
      `To finish it, run: fixwright deliver ${id} --${delivery.landing.way}`,
    ];
  if (work.head === work.reproduction?.commit || work.proof?.result === 'failed')
    return [
      `The work so far is ${placeOf(job)}; your files are untouched.`,
      `Ask for another round with: fixwright resume ${id} --request-changes TEXT`,
    ];
  if (delivery?.pullRequest)
    return [
      `Update the ${forgeTerms(delivery.pullRequest.forge).pullRequest} with: fixwright deliver ${id} --pr`,
    ];
  const repo = checkout === process.cwd() ? '' : ` --repo "${checkout}"`;
  return [
    `The change is ${placeOf(job)}; your files are untouched.`,
    `Apply it with: ${applyCommands(id + repo, checkout)}`,
    `Or commit it with: fixwright deliver ${id}${repo} --squash, --merge or --pr`,
  ];
}

function unreadInstructions({ job, instructions, actions }: JobView): string[] {
  const unread = instructions.filter(({ isRead }) => !isRead);
  if (unread.length === 0 || !isAtDelivery(job)) return [];
  return [
    ...unread.map(({ text }) => `The job finished before a model read this: ${text}`),
    ...(actions.includes('requestChanges')
      ? [`To ask for it, run: fixwright resume ${job.id} --request-changes TEXT`]
      : []),
  ];
}

/** A job's status, and the commands that continue it. */
export const describeJobStatus = (view: JobView, worktree: string | undefined): string =>
  [statusLine(view, worktree), ...unreadInstructions(view)].join('\n');

function statusLine(view: JobView, worktree: string | undefined): string {
  const { job } = view;
  const { status } = job;
  const aboutTest = [...howToDecide(job), ...ifTheTestIsWrong(view, worktree)];
  if (status === 'done' && isDelivered(job.delivery))
    return `This job has been delivered.${staleness(view).length > 0 ? ' Its proof is stale: the tests ran on other code.' : ''}`;
  if (job.stack && isAtDelivery(job))
    return [...aboutTest, `To continue its stack, run: fixwright stack run ${job.stack.id}`].join('\n');
  if (status === 'ready') return [...proofStatusOf(view), ...aboutTest, ...nextCommands(job)].join('\n');
  if (status === 'done' && job.testsFor && job.work.head === job.base.commit)
    return [...proofStatusOf(view), 'No test was added.'].join('\n');
  if (status === 'done')
    return [
      'Every hunk of this job has been accepted or rejected.',
      ...staleness(view),
      ...howToDecide(job),
    ].join('\n');
  return [
    whyStopped(job) ?? gateOf(job)?.describe(job) ?? `The job was ${status}.`,
    howToResume(job),
    ...(view.actions.includes('rebase')
      ? ['Your branch has moved. Add --rebase to move the job onto it.']
      : []),
  ].join('\n');
}

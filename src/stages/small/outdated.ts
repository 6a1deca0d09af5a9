import { NeedsInput } from '../../agent/needs-input';
import { isSameTest, type NamedTest } from '../../domain/proof/outdated';
import type { Task } from '../../domain/job/plan';
import { editInstructions } from '../../edits/format';
import { brokenTests } from '../code/broken-tests';
import { Claims } from '../code/claims';
import { Coder } from '../code/coder';
import type { Edited } from '../code/edited';
import { failureValues } from '../code/failures';
import { issuePart } from '../prompts/issue';
import { promptFrom } from '../prompts/prompt';
import { Sources } from '../prompts/sources';
import { inWorkspace } from '../tools/workspace';
import type { StageContext } from '../stage';
import template from './outdated.md';

/** A small model that has gone wrong writes on until it is cut off. */
const LIMITS = { tries: 1, replyTokens: 300 };

/**
 * A small model can do one thing at a time. So where its fix passes the issue's test and breaks others, it is asked
 * about those alone, before the fix is given up: once for each test, since the question costs several tries at the fix.
 * Undefined unless it rewrote one as outdated; the worktree is then back on `from`.
 */
export async function rewriteOutdated(
  context: StageContext,
  task: Task,
  from: string,
): Promise<Edited | undefined> {
  const { job, model, worktree } = context;
  const { proof, head, brokenEarlier } = job.work;
  const isUnfixed = proof?.tests.some(({ part, after }) => part === 'reproduction' && after !== 'passed');
  const hangs = proof?.tests.some(({ part, after }) => part === 'broken' && after === 'timed-out');
  if (proof?.result !== 'failed' || isUnfixed || hangs) return undefined;
  const sources = await Sources.at(context, head);
  const broken = await brokenTests({ ...job.work, brokenEarlier: [] }, sources);
  const isNew = (test: NamedTest) => !brokenEarlier.some((earlier) => isSameTest(earlier, test));
  if (!broken.some(isNew) || broken.some(({ stands }) => stands)) return undefined;

  const shown = await failureValues({ ...job.work, notes: [] }, sources, {
    broken,
    mentions: [],
    lines: model.profile.contextLines,
  });
  const values = { ...shown, issue: issuePart(context, 0.3), format: editInstructions('search-replace') };
  const limited = { ...context, model: { ...model, profile: { ...model.profile, ...LIMITS } } };
  const edited = await inWorkspace(context, head, (workspace) =>
    new Coder(limited, workspace, {
      label: 'Checking the broken tests',
      prompt: promptFrom(context, template, values),
      task,
      claims: new Claims(job.work, sources, broken),
      shown: () => shown.related.shown,
      testsOnly: true,
    }).run(),
  ).catch((error: unknown) => {
    // It was asked about the tests alone, so the user is not asked about other files.
    if (error instanceof NeedsInput) return undefined;
    throw error;
  });
  if (edited?.kind === 'written') return edited;
  await worktree.restore(from);
  return undefined;
}

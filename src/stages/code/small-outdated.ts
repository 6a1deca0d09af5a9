import type { Task } from '../../domain/plan';
import { editInstructions } from '../../edits/format';
import { issuePart } from '../shared/issue';
import { Sources } from '../shared/sources';
import { conversingWriter } from '../shared/writer';
import type { StageContext } from '../stage';
import { brokenTests } from './broken-tests';
import { edit, type Edited } from './edit';
import { failureValues } from './failures';
import template from './small-outdated.md';

const TRIES = 2;

/**
 * A small model can do one thing at a time. So where its fix passes the issue's test and breaks others, it is asked
 * about those alone, before the fix is given up. Undefined unless it rewrote one as outdated; the worktree is then back on `from`.
 */
export async function rewriteOutdated(
  context: StageContext,
  task: Task,
  from: string,
): Promise<Edited | undefined> {
  const { job, model, worktree } = context;
  const { proof, head } = job.work;
  const isUnfixed = proof?.tests.some(({ part, after }) => part === 'reproduction' && after !== 'passed');
  if (proof?.result !== 'failed' || isUnfixed) return undefined;
  const sources = await Sources.at(context, head);
  const broken = await brokenTests({ ...job.work, brokenEarlier: [] }, sources);
  if (broken.length === 0 || broken.some(({ stands }) => stands)) return undefined;

  const shown = await failureValues({ ...job.work, notes: [] }, sources, {
    broken,
    mentions: [],
    lines: model.profile.contextLines,
  });
  const writer = conversingWriter(context, sources, {
    template,
    label: 'Checking the broken tests',
    values: { ...shown, issue: issuePart(job, 0.3), format: editInstructions('search-replace') },
    code: shown.related,
  });
  await worktree.restore(head);
  const edited = await edit(context, sources, { task, broken, writer, tries: TRIES, testsOnly: true });
  if (edited.kind === 'written') return edited;
  await worktree.restore(from);
  return undefined;
}

import { isReadOnly } from '../../domain/chain/chain';
import type { FileChange } from '../../domain/hunks/hunk';
import { plannedTasks, scopeOf } from '../../domain/job/tasks';
import { fenced } from '../../domain/text';
import { changesBetween, patchBetween } from '../../git/changes';
import { listPart, textPart } from '../../models/budget';
import { describeNote } from '../code/payload';
import { brokenCallers, factsFor } from '../review/facts';
import { placeNotes, reviewed } from '../review/result';
import { issuePart } from '../prompts/issue';
import { prepareWorktree } from '../testing/proving';
import { Sources } from '../prompts/sources';
import { describeTasks } from '../prompts/tasks';
import type { StageResult } from '../stage';
import { agentPrompt, runWatched, describeReadOnlyWrites, type AgentContext } from './agent';
import template from './review.md';
import { undecided, verdictIn, verdictTool, type Verdict } from './verdict';
import { commitWrites, isProtected } from './writes';

async function promptFor(context: AgentContext, changes: FileChange[]): Promise<string> {
  const { job, root, step } = context;
  const patch = await patchBetween(root, job.base.commit, job.work.head);
  return agentPrompt(context, template, {
    diff: textPart('the diff', fenced(patch.trimEnd(), 'diff'), 0.5),
    issue: issuePart(context, 0.2),
    plan: listPart('the plan', describeTasks(plannedTasks(job.work)), 0.1),
    earlierNotes: listPart('the earlier notes', job.work.notes.map(describeNote), 0.1),
    facts: listPart('the computed facts', factsFor(context, changes), 0.04),
    scope: listPart('the list of approved files', scopeOf(job.work), 0.04, ', '),
    readOnly: isReadOnly(step),
  });
}

export async function reviewByAgent(context: AgentContext): Promise<StageResult<'candidate'>> {
  const { job, root, step, worktree } = context;
  const mayWrite = (path: string) =>
    !isReadOnly(step) && scopeOf(job.work).includes(path) && !isProtected(job.work, path);
  const given: Verdict[] = [];
  await prepareWorktree(context, job.work.head);
  const run = await runWatched(context, {
    label: 'Reviewing',
    prompt: await promptFor(context, await changesBetween(root, job.base.commit, job.work.head)),
    images: context.images,
    isReadOnly: isReadOnly(step),
    mayWrite,
    tools: [verdictTool((verdict) => given.push(verdict))],
  });
  const head = isReadOnly(step) ? job.work.head : (await commitWrites(context, run, mayWrite)).commit;
  await worktree.restore(head);
  if (isReadOnly(step) && run.paths.length > 0) {
    const summary = `${describeReadOnlyWrites(step, run.paths)} Its verdict does not count.`;
    return reviewed({ summary, notes: [], undecided: true });
  }

  const { verdict, summary, notes } =
    given.at(-1) ??
    (run.cutShort ? undecided(`The reviewer gave no verdict: ${run.cutShort}.`) : verdictIn(run.text));
  const sources = await Sources.at(context, head);
  const broken = await brokenCallers(context, sources, await changesBetween(root, job.base.commit, head));
  const { outcome, work } = reviewed({
    summary: summary || (verdict === 'inconclusive' ? 'The reviewer came to no verdict.' : ''),
    notes: [...broken, ...(verdict === 'changes-requested' ? placeNotes(sources, notes) : [])],
    undecided: verdict === 'inconclusive',
  });
  return { outcome, work: { ...work, head } };
}

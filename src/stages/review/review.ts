import { z } from 'zod';
import { askForJson } from '../../agent/json-answer';
import { tokenBudgetFor } from '../../agent/token-budget';
import { describeTool, type Tool } from '../../agent/tool';
import { commitFiles } from '../../agent/tools/files';
import { lookupTools } from '../../agent/tools/lookup';
import type { FileChange } from '../../domain/hunks/hunk';
import { hasTools } from '../../domain/model';
import type { Place } from '../../domain/place';
import { plannedTasks } from '../../domain/job/tasks';
import { fenced } from '../../domain/text';
import { changesBetween } from '../../git/changes';
import { listPart, textPart } from '../../models/budget';
import { describeNote } from '../code/payload';
import { commandTools } from '../tools/command-tools';
import { conventionsPart } from '../prompts/conventions';
import { codePart, surroundings } from '../prompts/excerpts';
import { issuePart } from '../prompts/issue';
import { promptFrom } from '../prompts/prompt';
import { prepareWorktree } from '../testing/proving';
import { functionsAt, Sources } from '../prompts/sources';
import { describeRisks, describeTasks } from '../prompts/tasks';
import { inWorkspace } from '../tools/workspace';
import { required, type StageContext, type StageResult } from '../stage';
import { brokenCallers, factsFor } from './facts';
import { splitDiff, type DiffPart } from './split-diff';
import { placeNotes, reviewed, summaryOf } from './result';
import template from './review.md';

const Reply = z.object({
  summary: z.string(),
  notes: z.array(
    z.object({
      path: z.string().default(''),
      line: z.int().nullable().default(null),
      text: z.string().min(1),
    }),
  ),
});

const SHARE_OF_DIFF = 0.5;
const HEADER_LINES = 30;

/** Where the hunks are in the new text. */
export function changedPlaces({ path, hunks }: FileChange): Place[] {
  let shift = 0;
  return hunks.map(({ offset, removed, added }) => {
    const start = offset + shift + 1;
    shift += added.length - removed.length;
    return { path, start, end: Math.max(start, start + added.length - 1) };
  });
}

async function askReviewer(
  context: StageContext,
  sources: Sources,
  part: DiffPart,
  facts: string[],
  { label, tools }: { label: string; tools: Tool[] },
) {
  const { job, model } = context;
  const paths = part.changes.map(({ path }) => path);
  // The diff shows all that matters of the reproduction.
  const files = await sources.openAll(paths.filter((path) => !job.work.reproduction?.paths.includes(path)));
  const related = required(job.work, 'understanding').context.filter(({ path }) => !paths.includes(path));
  const relatedFiles = await sources.openAll(related.map(({ path }) => path));
  const isShown = ({ path, start }: Place) =>
    part.places.some((shown) => shown.path === path && shown.start <= start && start <= shown.end);
  const places = part.changes.flatMap(changedPlaces).filter(isShown);
  const functions = files.flatMap((file) =>
    places
      .flatMap((place) => (place.path === file.path ? functionsAt(file, place) : []))
      .map((one) => ({ ...one, path: file.path })),
  );
  const headers = [...new Set(places.map(({ path }) => path))].map((path) => ({
    path,
    start: 1,
    end: HEADER_LINES,
  }));
  const optional = [...functions, ...places.map((place) => surroundings(place)), ...headers, ...related];
  const prompt = promptFrom(context, template, {
    diff: textPart('the diff', fenced(part.patch.trimEnd(), 'diff'), SHARE_OF_DIFF),
    plan: listPart('the plan', describeTasks(plannedTasks(job.work)), 0.1),
    earlierNotes: listPart('the earlier notes', job.work.notes.map(describeNote), 0.06),
    risks: listPart('the risks', describeRisks(job.work.risks ?? job.work.plan?.risks), 0.03),
    facts: listPart('the computed facts', facts, 0.04),
    issue: issuePart(context, 0.15),
    code: codePart(
      {
        files: [...files, ...relatedFiles],
        needed: [],
        optional,
        lines: model.profile.contextLines,
        about: '',
        numbered: true,
      },
      0.2,
    ),
    conventions: await conventionsPart(sources, paths),
    portion: label,
    hasTools: hasTools(model.profile),
  });
  const { summary, notes } = await askForJson(
    context,
    { label: 'Reviewing', prompt, tools, images: context.images },
    Reply,
  );
  return { summary, notes: placeNotes(sources, notes) };
}

async function reviewsOf(context: StageContext, sources: Sources, changes: FileChange[]) {
  const { job, root, codebase, model, worktree } = context;
  const { head, checks } = job.work;
  const facts = factsFor(context, changes);
  await prepareWorktree(context, head);
  const reviews = await inWorkspace(context, head, async (workspace) => {
    const tools = [
      ...lookupTools({ files: commitFiles(root, head), codebase, numbered: true }, model.profile),
      ...(checks ? commandTools(context, { workspace, keepsChanges: false }) : []),
    ];
    const budget = tokenBudgetFor(model.profile, hasTools(model.profile) ? tools.map(describeTool) : []);
    const parts = await splitDiff(context, changes, budget.firstPrompt * SHARE_OF_DIFF);
    const given = [];
    for (const [index, part] of parts.entries()) {
      const label = parts.length > 1 ? `part ${index + 1} of ${parts.length}` : '';
      given.push(await askReviewer(context, sources, part, facts, { label, tools }));
    }
    return given;
  });
  await worktree.restore(head);
  return {
    summary: summaryOf(reviews),
    notes: reviews.flatMap(({ notes }) => notes),
  };
}

type Reviewer = (
  context: StageContext,
  sources: Sources,
  changes: FileChange[],
) => Promise<Parameters<typeof reviewed>[0]>;

/** What code finds wrong counts whatever the reviewer says. */
export async function reviewWith(
  context: StageContext,
  reviewer: Reviewer,
): Promise<StageResult<'candidate'>> {
  const { job, root } = context;
  const changes = await changesBetween(root, job.base.commit, job.work.head);
  if (changes.length === 0)
    return reviewed({
      summary: 'No file has changed, so there is nothing to review.',
      notes: [],
      undecided: true,
    });
  const sources = await Sources.at(context, job.work.head);
  const broken = await brokenCallers(context, sources, changes);
  const given = await reviewer(context, sources, changes);
  return reviewed({ ...given, notes: [...broken, ...given.notes] });
}

export const review = (context: StageContext) => reviewWith(context, reviewsOf);

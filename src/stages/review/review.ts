import { z } from 'zod';
import type { FileChange } from '../../domain/hunk';
import type { Place } from '../../domain/place';
import { plannedTasks } from '../../domain/tasks';
import { fenced } from '../../domain/text';
import { changesBetween, patchBetween } from '../../git/changes';
import { estimateTokens, listPart, textPart } from '../../models/budget';
import { describeNote } from '../code/payload';
import { conventionsPart } from '../shared/conventions';
import { Conversation } from '../shared/conversation';
import { codePart, surroundings, wholeFile } from '../shared/excerpts';
import { issuePart } from '../shared/issue';
import { functionsAt, Sources } from '../shared/sources';
import { describeRisks, describeTasks } from '../shared/tasks';
import { settled, type StageContext, type StageResult } from '../stage';
import { brokenCallers, factsFor } from './facts';
import { placeNotes, reviewed } from './result';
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

const SHARE_OF_DIFF = 0.4;
const HEADER_LINES = 30;

interface Portion {
  changes: FileChange[];
  patch: string;
}

/** A diff too long for one prompt is reviewed a few files at a time. */
async function portionsOf({ root, job, model }: StageContext, changes: FileChange[]): Promise<Portion[]> {
  const room = (model.profile.window - model.profile.replyTokens) * SHARE_OF_DIFF;
  const portions: Portion[] = [];
  for (const change of changes) {
    const patch = await patchBetween(root, job.base.commit, job.work.head, { paths: [change.path] });
    const last = portions.at(-1);
    if (last && estimateTokens(last.patch + patch) <= room) {
      portions[portions.length - 1] = { changes: [...last.changes, change], patch: last.patch + patch };
    } else portions.push({ changes: [change], patch });
  }
  return portions;
}

/** Where the hunks stand in the new text. */
function changedPlaces({ path, hunks }: FileChange): Place[] {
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
  portion: Portion,
  facts: string[],
  label: string,
) {
  const { job, model } = context;
  const paths = portion.changes.map(({ path }) => path);
  // The diff shows all that matters of the reproduction.
  const files = await sources.openAll(paths.filter((path) => !job.work.reproduction?.paths.includes(path)));
  const related = settled(job.work, 'understanding').context.filter(({ path }) => !paths.includes(path));
  const relatedFiles = await sources.openAll(related.map(({ path }) => path));
  const places = portion.changes.flatMap(changedPlaces);
  const functions = files.flatMap((file) =>
    places
      .flatMap((place) => (place.path === file.path ? functionsAt(file, place) : []))
      .map((one) => ({ ...one, path: file.path })),
  );
  const headers = paths.map((path) => ({ path, start: 1, end: HEADER_LINES }));
  const optional = [
    ...functions,
    ...headers,
    ...places.map((place) => surroundings(place)),
    ...files.map(wholeFile),
    ...related,
  ];
  const conversation = new Conversation(context, template, {
    diff: textPart('the diff', fenced(portion.patch.trimEnd(), 'diff'), SHARE_OF_DIFF),
    plan: listPart('the plan', describeTasks(plannedTasks(job.work)), 0.1),
    earlierNotes: listPart('the earlier notes', job.work.notes.map(describeNote), 0.06),
    risks: listPart('the risks', describeRisks(job.work.risks ?? job.work.plan?.risks), 0.03),
    facts: listPart('the computed facts', facts, 0.04),
    issue: issuePart(job, 0.15),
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
  });
  const { summary, notes } = await conversation.askFor('Reviewing', Reply);
  return { summary, notes: placeNotes(sources, notes) };
}

export async function review(context: StageContext): Promise<StageResult<'review' | 'notes'>> {
  const { job, root, model } = context;
  const changes = await changesBetween(root, job.base.commit, job.work.head);
  const sources = await Sources.at(context, job.work.head);
  const notes = await brokenCallers(context, sources, changes);
  const facts = factsFor(context, changes);

  const summaries: string[] = [];
  // A small model's verdict is noise, and acting on it would undo right fixes.
  const portions = model.profile.small ? [] : await portionsOf(context, changes);
  for (const [index, portion] of portions.entries()) {
    const label = portions.length > 1 ? `part ${index + 1} of ${portions.length}` : '';
    const opinion = await askReviewer(context, sources, portion, facts, label);
    summaries.push(opinion.summary);
    notes.push(...opinion.notes);
  }

  if (portions.length > 0) return reviewed({ summary: summaries.join(' '), notes });
  const summary =
    changes.length === 0
      ? 'The files are as they were: there is nothing to review.'
      : 'This model is too small to review code. Read the change yourself.';
  return reviewed({ summary, notes, undecided: true });
}

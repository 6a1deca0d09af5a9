import { startOf } from '../../domain/job/candidate';
import type { Job } from '../../domain/job/job';
import { hasTools } from '../../domain/model';
import type { Note } from '../../domain/job/outcome';
import { writablePaths } from '../../domain/proof/outdated';
import type { Place } from '../../domain/place';
import type { Task } from '../../domain/job/plan';
import { plannedTasks } from '../../domain/job/tasks';
import { fenced } from '../../domain/text';
import { patchBetween } from '../../git/changes';
import { listPart, textPart, type PromptValues } from '../../models/budget';
import { conventionsPart } from '../prompts/conventions';
import { codePart, surroundings, wholeFile } from '../prompts/excerpts';
import { issuePart } from '../prompts/issue';
import { memoryPart } from '../prompts/memory';
import { formatFor } from '../tools/reply-edits';
import { researchPart } from '../prompts/research';
import { definitionsNamed, functionsAt, type SourceFile, type Sources } from '../prompts/sources';
import { describeRisks, describeTask, describeTasks } from '../prompts/tasks';
import { required, type StageContext } from '../stage';
import type { BrokenTest } from './broken-tests';
import { examplesPart } from './examples';
import { failureValues, mentionsIn } from './failures';
import type { FileMention } from './named-files';

/** Where a file's imports are. */
const HEADER_LINES = 30;
const FAILURE_CHARACTERS = 400;

export const describeNote = ({ from, path, line, text }: Note) =>
  `- From the ${from === 'user' ? 'author' : from}${path ? `, on ${path}${line ? `:${line}` : ''}` : ''}: ${text}`;

/** The functions of `file` that the notes point at or the task names. */
export function targetsIn(file: SourceFile, task: Task, notes: Note[]): SourceFile['definitions'] {
  const noted = notes.flatMap(({ path, line }) =>
    path === file.path && line ? functionsAt(file, { start: line, end: line }) : [],
  );
  const planned = task.files.filter(({ path }) => path === file.path).flatMap(({ functions }) => functions);
  // Earlier tasks may have moved an overload, so the nearest to its planned line is the likeliest.
  const meant = planned.flatMap(({ name, start = 0 }) =>
    definitionsNamed(file, name).sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start)),
  );
  return [...new Set([...noted, ...meant])];
}

async function excerptsFor(
  { job, model }: StageContext,
  sources: Sources,
  task: Task,
  mentions: FileMention[],
  about: string,
) {
  const { notes, widened } = job.work;
  const located = required(job.work, 'understanding').context;
  const own = await sources.openAll([...task.files.map(({ path }) => path), ...widened]);
  const needed = own.flatMap((file): Place[] => {
    const { path } = file;
    const noted = notes.flatMap((note) =>
      note.path === path && note.line ? [{ path, start: note.line, end: note.line }] : [],
    );
    const targets = targetsIn(file, task, notes).map(({ start, end }) => ({ path, start, end }));
    const places = [...targets, ...noted.map((place) => surroundings(place, 5))];
    const fallback = located.filter((place) => place.path === path);
    const named = mentions.flatMap((one) =>
      one.path === path && one.line ? surroundings({ path, start: one.line, end: one.line }, 5) : [],
    );
    return [...(places.length > 0 ? places : fallback.length > 0 ? fallback : [wholeFile(file)]), ...named];
  });
  const optional = [
    ...own.map(({ path }) => ({ path, start: 1, end: HEADER_LINES })),
    ...needed.map((place) => surroundings(place)),
    ...located.filter((place) => own.some(({ path }) => path === place.path)),
    ...own.map(wholeFile),
    ...located,
  ];
  const files = [...own, ...(await sources.openAll(located.map(({ path }) => path)))];
  return codePart(
    {
      files,
      needed,
      optional,
      lines: model.profile.contextLines,
      about,
      numbered: false,
      canBeRead: hasTools(model.profile),
    },
    0.45,
  );
}

function describeScope({ work }: Job, mayCallOutdated: boolean): string {
  const exception = mayCallOutdated ? ', but for a test that you call outdated,' : '';
  const refused =
    work.blocked.length > 0 ? ` The author has refused changes to ${work.blocked.join(', ')}.` : '';
  return `The author has approved changes to ${writablePaths(work).join(', ')}. An edit to any other file${exception} stops the job until they allow it.${refused}`;
}

/** All that the coder gets: what the job has stored, and text from the tree that the step starts on. */
export async function payloadFor(context: StageContext, sources: Sources, task: Task, broken: BrokenTest[]) {
  const { job, root, model } = context;
  const { work, cursor } = job;
  const { problem } = required(work, 'understanding');
  const notes = work.notes.map(describeNote);
  const planned = plannedTasks(work);
  const patch = await patchBetween(root, startOf(job), work.head, { context: 1 });
  const test = await patchBetween(root, job.base.commit, startOf(job), { context: 1 });
  const failures = (work.reproduction?.tests ?? []).map(
    ({ name, message = '' }) => `- ${name}: ${message.slice(0, FAILURE_CHARACTERS)}`,
  );
  const about = [required(work, 'intake').text, problem, describeTask(task), ...notes].join('\n');
  const mentions = mentionsIn(work.notes, sources);
  const code = await excerptsFor(context, sources, task, mentions, about);
  // The task's files are shown as the code, and a new reproduction as a diff.
  const isShown = (path: string) =>
    task.files.some((file) => file.path === path) ||
    work.widened.includes(path) ||
    (test !== '' &&
      work.reproduction?.paths.includes(path) === true &&
      !broken.some((one) => one.path === path));
  const failing = await failureValues(work, sources, {
    broken,
    mentions: mentions.filter(({ path }) => !isShown(path)),
    lines: model.profile.contextLines,
    hasTools: hasTools(model.profile),
  });
  const position =
    cursor.round === 1 && !cursor.follows && planned.length > 1
      ? `Task ${cursor.task + 1} of ${planned.length}: `
      : '';
  const values = {
    task: textPart('the task', position + describeTask(task), 0.1),
    notes: listPart('the notes', notes, 0.1),
    scope: textPart('the list of approved files', describeScope(job, failing.outdatedRule !== ''), 0.04),
    ...failing,
    // Spare room goes to the parts in this order, and no tool reaches the issue or how its test failed.
    ...(!code.canBeRead && { code }),
    issue: issuePart(context, 0.15),
    test: textPart('the test', test && fenced(test.trimEnd(), 'diff'), 0.08),
    remark: textPart('the tester’s remark', work.reproduction?.remark ?? '', 0.03),
    objection: textPart('the objection to the test', work.reproduction?.objection ?? '', 0.03),
    failures: listPart('how the test fails', cursor.round === 1 ? failures : [], 0.03),
    problem: textPart('the problem statement', problem, 0.04),
    ...(code.canBeRead && { code }),
    conventions: await conventionsPart(
      sources,
      task.files.map(({ path }) => path),
    ),
    changeSoFar: textPart('the change so far', patch && fenced(patch.trimEnd(), 'diff'), 0.06),
    plan: listPart('the plan', planned.length > 1 || cursor.round > 1 ? describeTasks(planned) : [], 0.04),
    risks: listPart('the risks', describeRisks(work.plan?.risks), 0.02),
    research: researchPart(work.research?.findings ?? [], 0.08, work.plan?.citations),
    examples: examplesPart(work.examples),
    memory: await memoryPart(context, 0.04),
    commands: listPart(
      'the plan’s commands',
      work.plan?.commands.map(({ command }) => `- ${command}`) ?? [],
      0.02,
    ),
    format: formatFor(model.profile),
    hasTools: hasTools(model.profile),
  } satisfies PromptValues;
  return { values, shown: () => [...code.shown, ...failing.related.shown] };
}

import { hasTools } from '../../domain/model';
import { fenced } from '../../domain/text';
import { editInstructions } from '../../edits/format';
import { listPart, textPart } from '../../models/budget';
import { conventionsPart } from '../prompts/conventions';
import { codePart, surroundings, wholeFile } from '../prompts/excerpts';
import { issuePart } from '../prompts/issue';
import { promptFrom } from '../prompts/prompt';
import { isTest } from '../testing/related-tests';
import { formatFor } from '../tools/reply-edits';
import type { SourceFile, Sources } from '../prompts/sources';
import { describeTasks } from '../prompts/tasks';
import { required, type StageContext } from '../stage';
import type { TestBrief } from './brief';
import template from './test.md';

/** A test file's start has its imports and set-up; its end shows where a new test goes. */
const STYLE_LINES = { start: 40, end: 20 };

export const styleOf = ({ path, lines }: SourceFile) => [
  { path, start: 1, end: STYLE_LINES.start },
  { path, start: Math.max(1, lines.length - STYLE_LINES.end), end: lines.length },
];

/** Any test in the same language, the one nearest in the folder tree first. */
function nearestTests(sources: Sources, path: string): string[] {
  const folders = path.split('/');
  const shared = (other: string) => other.split('/').findIndex((name, depth) => name !== folders[depth]);
  const ending = path.slice(path.lastIndexOf('.'));
  const tests = [...sources.paths].filter(
    (other) =>
      isTest(other) && other.endsWith(ending) && /test|spec/i.test(other.slice(other.lastIndexOf('/') + 1)),
  );
  return tests.sort((a, b) => shared(b) - shared(a)).slice(0, 1);
}

export async function testerPrompt(
  context: StageContext,
  sources: Sources,
  { files, runner, related, earlierTest }: TestBrief,
) {
  const { job, model } = context;
  const { problem, context: located } = required(job.work, 'understanding');
  const models = await sources.openAll(
    related.length > 0 ? related.slice(0, 1) : nearestTests(sources, files[0]?.path ?? ''),
  );
  const style = models.flatMap(styleOf);
  const targets = files.flatMap(({ path, functions }) =>
    functions.flatMap(({ start, end }) => (start && end ? [{ path, start, end }] : [])),
  );
  const headers = files.map(({ path }) => ({ path, start: 1, end: 20 }));
  const optional = [
    ...headers,
    ...targets.map((place) => surroundings(place)),
    ...models.map(wholeFile),
    ...located,
  ];
  const code = codePart(
    {
      files: await sources.openAll([...style, ...targets, ...optional].map(({ path }) => path)),
      needed: [...style, ...targets],
      optional,
      lines: model.profile.contextLines,
      about: problem,
      numbered: false,
      canBeRead: hasTools(model.profile),
    },
    0.5,
  );
  const values = {
    issue: issuePart(context, 0.25),
    code,
    problem: textPart('the problem statement', problem, 0.05),
    cases: listPart(
      'the planned tests',
      (job.work.plan?.tests ?? []).map((test) => `- ${test}`),
      0.05,
    ),
    plan: listPart('the plan', describeTasks(job.work.plan?.tasks ?? []), 0.07),
    conventions: await conventionsPart(
      sources,
      models.map(({ path }) => path),
    ),
    place: related[0]
      ? `Add yours to ${related[0]}, unless it plainly belongs elsewhere.`
      : 'Put yours in a new file, named and placed as the project’s tests are.',
    earlierTest: earlierTest
      ? textPart('your earlier test', `${earlierTest.why}\n\n${fenced(earlierTest.patch, 'diff')}`, 0.15)
      : '',
    runner,
    format: formatFor(model.profile) && editInstructions('search-replace'),
    feature: required(job.work, 'intake').type === 'feature',
    hasTools: hasTools(model.profile),
  };
  return { prompt: promptFrom(context, template, values), code };
}

import type { PlannedFile } from '../../domain/plan';
import { fenced } from '../../domain/text';
import { applyReply } from '../../edits/apply';
import { editInstructions } from '../../edits/format';
import { listPart, textPart } from '../../models/budget';
import { conventionsPart } from '../shared/conventions';
import { codePart, surroundings, wholeFile } from '../shared/excerpts';
import { issuePart } from '../shared/issue';
import { lookupValues } from '../shared/lookups';
import { isTest } from '../shared/related-tests';
import type { Sources } from '../shared/sources';
import { describeTasks } from '../shared/tasks';
import { conversingWriter } from '../shared/writer';
import { settled, type StageContext } from '../stage';
import template from './test.md';

/** A test file's start has its imports and set-up; its end shows where a new test goes. */
const STYLE_LINES = { start: 50, end: 25 };
const NO_TEST = /^\W*NO TEST\W*/m;

export interface TestBrief {
  files: PlannedFile[];
  runner: string;
  /** Tests of these files, best first. */
  related: string[];
  /** The tester's earlier test, which broke another. */
  faulty?: { patch: string; why: string } | undefined;
}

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

async function openWriter(
  context: StageContext,
  sources: Sources,
  { files, runner, related, faulty }: TestBrief,
) {
  const { job, model } = context;
  const { problem, context: located } = settled(job.work, 'understanding');
  const models = await sources.openAll(
    related.length > 0 ? related.slice(0, 1) : nearestTests(sources, files[0]?.path ?? ''),
  );
  const style = models.flatMap(({ path, lines }) => [
    { path, start: 1, end: STYLE_LINES.start },
    { path, start: Math.max(1, lines.length - STYLE_LINES.end), end: lines.length },
  ]);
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
    },
    0.5,
  );
  const values = {
    issue: issuePart(job, 0.25),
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
    faulty: faulty
      ? textPart('your earlier test', `${faulty.why}\n\n${fenced(faulty.patch, 'diff')}`, 0.15)
      : '',
    runner,
    format: editInstructions('search-replace'),
    feature: settled(job.work, 'intake').type === 'feature',
    ...lookupValues(model.profile),
  };
  return conversingWriter(context, sources, { template, values, code, label: 'Writing a test' });
}

/** Writes one test after another into the worktree. `next` is told why the last one did not do, and the result says why it stopped. */
export async function* testsByModel(
  context: StageContext,
  sources: Sources,
  brief: TestBrief,
): AsyncGenerator<string[], string, string> {
  const { model, worktree, codebase } = context;
  const writer = await openWriter(context, sources, brief);
  let miss: { reply: string; feedback: string } | undefined;
  for (let tried = 0; tried < model.profile.tries; tried++) {
    const reply = await writer.write(miss);
    if (reply.text === miss?.reply) break;
    const apply = (allowed: string[]) =>
      applyReply(reply, {
        root: worktree.folder,
        format: 'search-replace',
        allowed,
        ignored: [],
        shown: writer.shown(),
        outline: (path, text) => codebase.outline(path, text),
      });
    // The tester chooses its own files, so the first pass only learns which they are.
    let result = await apply(brief.related);
    if (result.kind === 'outside-plan' && result.paths.every(isTest))
      result = await apply([...brief.related, ...result.paths]);

    if (result.kind === 'no-edits' && NO_TEST.test(reply.text))
      return `The tester saw no way to test it: ${reply.text.replace(NO_TEST, '').slice(0, 300)}`;
    let feedback = 'The reply adds no test in the form asked for.';
    if (result.kind === 'applied') feedback = yield result.paths;
    else if (result.kind === 'refused') feedback = result.feedback;
    else if (result.kind === 'outside-plan')
      feedback = `Write only test files, not ${result.paths.filter((path) => !isTest(path)).join(', ')}.`;
    miss = { reply: reply.text, feedback };
  }
  return 'The tester wrote no test that fails for the issue’s reason.';
}

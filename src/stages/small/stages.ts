// A model under 3B cannot judge, plan or use tools. Code does all that it can in its place.
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { WorkStage } from '../../domain/job/cursor';
import { intakeWith, type Summary } from '../intake/intake';
import { diagnoseBySearch } from '../locate/diagnose';
import { locateWith } from '../locate/locate';
import { planWith } from '../plan/plan';
import { noTest, type TestWriter } from '../reproduce/brief';
import { reproduceWith } from '../reproduce/reproduce';
import { reviewWith } from '../review/review';
import { required, type StageContext, type StageResult } from '../stage';
import { planBySearch } from './by-search';
import { codeBySampling } from './code';
import { exampleTest } from './example';

/** Its own summary says less than the title, and costs a slow call. */
function summaryOf(english: string): Omit<Summary, 'language'> {
  const title = english.split('\n', 1)[0] ?? '';
  const names = english.slice(0, 5000).match(/\b[A-Za-z]\w+(?=\()|\b[a-z]+[A-Z_]\w+|(?<=`)\w+(?=`)/g) ?? [];
  return {
    summary: title.slice(0, 200),
    type: /^(add|allow|support|implement|feat)/i.test(title) ? 'feature' : 'bug',
    keywords: [...new Set(names)].slice(0, 10),
    areas: [],
  };
}

/** Its own test would prove nothing, so code writes one from the issue's example. */
const testFromExample: TestWriter = async ({ job, worktree }, sources, brief) => {
  if (brief.earlierTest) return noTest('The test was dropped, because it breaks another.');
  const test = await exampleTest({
    issue: required(job.work, 'intake').text,
    sources,
    targets: brief.files.flatMap((file) => file.functions.map(({ name }) => ({ path: file.path, name }))),
    runner: brief.runner,
    suiteFolder: brief.suiteFolder,
    relatedTests: brief.related,
  });
  if (!test)
    return noTest(
      'This model is too small to write a test. In Python, JavaScript or TypeScript, a call and its expected value in the issue become one; otherwise choose a larger model.',
    );
  await worktree.restore(sources.commit);
  const file = path.join(worktree.folder, test.path);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, test.text);
  const tried = await brief.tryTest(await worktree.commit([test.path], 'Add a test that shows the issue'), [
    test.path,
  ]);
  return typeof tried === 'string' ? noTest(tried) : tried;
};

const PLANNED_BY_SEARCH =
  'This model is too small to plan, so the plan comes from the search. Edit it if it names the wrong function.';
/** Its verdict is noise, and acting on it would undo right fixes. */
const NO_REVIEW = {
  summary: 'This model is too small to review code. Read the change yourself.',
  notes: [],
  undecided: true,
};

/** The stages for a model whose profile is `small`. */
export const SMALL_STAGES: Partial<Record<WorkStage, (context: StageContext) => Promise<StageResult>>> = {
  intake: (context) => intakeWith(context, () => ({ summaryOf })),
  locate: (context) => locateWith(context, { extra: [], diagnose: diagnoseBySearch }),
  plan: (context) =>
    planWith(context, ({ job, notice }, sources) => {
      notice(PLANNED_BY_SEARCH);
      return planBySearch(job.work, sources);
    }),
  reproduce: (context) => reproduceWith(context, testFromExample),
  // It gets no examples: it copies whatever code it is shown.
  code: codeBySampling,
  strengthen: () => Promise.resolve(noTest('This model is too small to write tests, so the gaps stay open.')),
  review: (context) => reviewWith(context, () => Promise.resolve(NO_REVIEW)),
};

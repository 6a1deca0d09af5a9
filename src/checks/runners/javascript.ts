import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { TestResult } from '../../domain/proof';
import {
  parseJson,
  readIfThere,
  reportPath,
  repositoryPath,
  without,
  type Invocation,
  type Reported,
  type TestRunner,
} from './reader';
import { MOCHA_REPORTER, NODE_REPORTER } from './reporters';

const NO_SUCH_TEST = 'fixwright-runs-no-test';

const JestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().nullish(),
      assertionResults: z.array(
        z.object({
          // Older Jest reports whatever a test was titled with, such as an array.
          ancestorTitles: z.array(z.coerce.string()).default([]),
          title: z.coerce.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

async function readJestReport(invocation: Invocation): Promise<Reported[] | undefined> {
  const report = JestReport.safeParse(parseJson(await readIfThere(reportPath(invocation, 'report.json'))));
  return report.data?.testResults.flatMap((file) => {
    const path = repositoryPath(invocation, file.name);
    const tests = file.assertionResults.map(
      ({ ancestorTitles, title, status, failureMessages }): Reported => ({
        path,
        name: [...ancestorTitles, title].filter(Boolean).join(' > '),
        status: status === 'passed' || status === 'failed' ? status : 'skipped',
        message: failureMessages?.join('\n'),
      }),
    );
    const failedAsAWhole = file.status === 'failed' && !tests.some((test) => test.status === 'failed');
    return failedAsAWhole ? [...tests, { path, status: 'failed', message: file.message ?? '' }] : tests;
  });
}

const Line = TestResult.omit({ id: true }).partial({ name: true });

async function readLines(invocation: Invocation): Promise<Reported[] | undefined> {
  return (await readIfThere(reportPath(invocation, 'report.jsonl')))
    ?.split('\n')
    .flatMap((line) => Line.safeParse(parseJson(line)).data ?? [])
    .map((test) => ({ ...test, path: test.path && repositoryPath(invocation, test.path) }));
}

export const vitest: TestRunner = {
  language: 'javascript',
  command: ({ suite, files, targets, reports, dry }) => [
    ...without(
      suite.words,
      /^(watch|dev|--watch|-w|--ui|--run|--coverage(\.enabled)?(=.*)?|--passWithNoTests)$/,
      /^--(reporter|outputFile.*|bail)$/,
    ),
    ...(files ?? targets),
    ...['--run', '--passWithNoTests', '--coverage.enabled=false'],
    ...['--reporter=default', '--reporter=json', `--outputFile.json=${reports}/report.json`],
    ...(dry ? [`--testNamePattern=${NO_SUCH_TEST}`] : []),
  ],
  read: readJestReport,
};

export const jest: TestRunner = {
  language: 'javascript',
  command: ({ suite, files, targets, reports, dry }) => [
    ...without(
      suite.words.filter((word, at) => suite.words[at - 1] !== '--bail' || !/^\d+$/.test(word)),
      /^--(watch(All)?|coverage|bail|json|ci|passWithNoTests)(=.*)?$/,
      /^--outputFile$/,
    ),
    ...['--ci', '--passWithNoTests', '--coverage=false', '--json', `--outputFile=${reports}/report.json`],
    ...(files ? ['--runTestsByPath', ...files] : targets),
    ...(dry ? [`--testNamePattern=${NO_SUCH_TEST}`] : []),
  ],
  read: readJestReport,
};

export const mocha: TestRunner = {
  language: 'javascript',
  async command(invocation) {
    const { suite, files, targets, reports, dry } = invocation;
    await writeFile(reportPath(invocation, 'reporter.cjs'), MOCHA_REPORTER);
    const words = without(suite.words, /^(--watch|-w|--bail|-b)$/, /^(--reporter|-R)$/);
    return [
      ...words,
      `--reporter=${reports}/reporter.cjs`,
      ...(dry ? [`--grep=${NO_SUCH_TEST}`] : []),
      ...(files ?? targets),
    ];
  },
  read: readLines,
};

export const nodeTest: TestRunner = {
  language: 'javascript',
  async command(invocation) {
    const { suite, files, targets, reports, dry } = invocation;
    await writeFile(reportPath(invocation, 'reporter.mjs'), NODE_REPORTER);
    const words = without(suite.words, /^--watch$/, /^--test-reporter(-destination)?$/);
    const options = [
      ...['--test-reporter=spec', '--test-reporter-destination=stdout'],
      ...[`--test-reporter=${reports}/reporter.mjs`, `--test-reporter-destination=${reports}/report.jsonl`],
      ...(dry ? [`--test-name-pattern=${NO_SUCH_TEST}`] : []),
    ];
    // Node reads no option after the first file.
    return [...words.toSpliced(words.indexOf('--test') + 1, 0, ...options), ...(files ?? targets)];
  },
  read: readLines,
};

import { z } from 'zod';
import { readJunit } from './junit';
import { readLines, writeReporter } from './lines';
import {
  NO_SUCH_TEST,
  parseJson,
  readIfThere,
  reportPath,
  repositoryPath,
  without,
  type Invocation,
  type Reported,
  type TestRunner,
} from './reader';
import { JASMINE_HELPER, JEST_REPORTER, MOCHA_REPORTER, NODE_REPORTER, VITEST_REPORTER } from './reporters';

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

/** The full report is written at the end. Until then, our reporter keeps that of each finished file. */
const readReportOrLines = async (invocation: Invocation) =>
  (await readJestReport(invocation)) ?? readLines(invocation);

/** The option that has only the wanted tests run, if any are left out. */
function filter(option: string, { dry, names }: Invocation): string[] {
  const pattern = dry ? NO_SUCH_TEST : names?.map((name) => name.replace(/[^\p{L}\d _]/gu, '.+')).join('|');
  return pattern ? [`${option}=${pattern.replace(/(\.\+)+/g, '.+')}`] : [];
}

export const vitest: TestRunner = {
  language: 'javascript',
  async command(invocation) {
    const { suite, files, targets, reports, coverage } = invocation;
    return [
      ...without(
        suite.words,
        /^(watch|dev|--watch|-w|--ui|--run|--coverage(\.enabled)?(=.*)?|--passWithNoTests)$/,
        /^--(reporter|outputFile.*|bail)$/,
      ),
      ...(files ?? targets),
      ...['--run', '--passWithNoTests', ...(coverage?.words() ?? ['--coverage.enabled=false'])],
      ...['--reporter=default', '--reporter=json', `--outputFile.json=${reports}/report.json`],
      `--reporter=${await writeReporter(invocation, 'reporter.mjs', VITEST_REPORTER)}`,
      ...filter('--testNamePattern', invocation),
    ];
  },
  read: readReportOrLines,
};

export const jest: TestRunner = {
  language: 'javascript',
  async command(invocation) {
    const { suite, files, targets, reports, coverage } = invocation;
    return [
      ...without(
        suite.words.filter((word, at) => suite.words[at - 1] !== '--bail' || !/^\d+$/.test(word)),
        /^--(watch(All)?|coverage|bail|json|ci|passWithNoTests)(=.*)?$/,
        /^--(outputFile|coverageThreshold|reporters)$/,
      ),
      ...[
        '--ci',
        '--reporters=default',
        `--reporters=${await writeReporter(invocation, 'reporter.cjs', JEST_REPORTER)}`,
      ],
      ...(coverage?.words() ?? ['--coverage=false']),
      ...['--passWithNoTests', '--json', `--outputFile=${reports}/report.json`],
      ...(files ? ['--runTestsByPath', ...files] : targets),
      ...filter('--testNamePattern', invocation),
    ];
  },
  read: readReportOrLines,
};

export const mocha: TestRunner = {
  language: 'javascript',
  stopsAtALoadError: true,
  async command(invocation) {
    const { suite, files, targets } = invocation;
    const words = without(
      suite.words,
      /^(--watch|-w|--bail|-b)$/,
      files ? /^(--reporter|-R|--spec)$/ : /^(--reporter|-R)$/,
    );
    return [
      ...words,
      `--reporter=${await writeReporter(invocation, 'reporter.cjs', MOCHA_REPORTER)}`,
      ...filter('--grep', invocation),
      ...(files ?? targets),
    ];
  },
  read: readLines,
};

export const jasmine: TestRunner = {
  language: 'javascript',
  stopsAtALoadError: true,
  async command(invocation) {
    const { suite, files, targets, dry } = invocation;
    const helper = await writeReporter(invocation, 'reporter.cjs', JASMINE_HELPER);
    return [
      // A helper is loaded only by the main process.
      ...without(suite.words, /^--(fail-fast|parallel=.*|random=.*)$/),
      ...['--random=false', `--helper=${helper.replaceAll('\\', '/')}`],
      ...(dry ? [`--filter=${NO_SUCH_TEST}`] : []),
      ...(files ?? targets),
    ];
  },
  read: readLines,
};

export const bun: TestRunner = {
  language: 'javascript',
  command: ({ suite, files, targets, reports, dry }) => [
    ...without(suite.words, /^--(watch|coverage|bail(=.*)?)$/, /^--reporter(-outfile)?$/),
    ...['--reporter=junit', `--reporter-outfile=${reports}/report.xml`],
    ...(dry ? [`--test-name-pattern=${NO_SUCH_TEST}`] : []),
    ...(files ?? targets),
  ],
  async read(invocation, output) {
    const tests = readJunit(await readIfThere(reportPath(invocation, 'report.xml')))?.map(
      ({ name, groups, file, status, message }) => {
        const title = [...groups.slice(1), name].join(' > ');
        // The report has no more of a failure than its type. The rest is printed before the test's name.
        const printed = output
          .slice(0, Math.max(0, output.indexOf(`(fail) ${title}`)))
          .split(/^\((?:pass|fail|skip)\).*$/m)
          .at(-1);
        return {
          path: file && repositoryPath(invocation, file),
          name: title,
          status,
          message: message === undefined ? message : `${message}\n${printed ?? ''}`,
        };
      },
    );
    const unloaded = [
      ...output.matchAll(
        /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):\s+# Unhandled error between tests\n-+\n([^]*?)\n-{10}/gm,
      ),
    ].map(([, file = '', message]): Reported => ({
      path: repositoryPath(invocation, file),
      status: 'failed',
      message,
    }));
    return unloaded.length > 0 ? [...(tests ?? []), ...unloaded] : tests;
  },
};

export const nodeTest: TestRunner = {
  language: 'javascript',
  async command(invocation) {
    const { suite, files, targets, reports } = invocation;
    await writeReporter(invocation, 'reporter.mjs', NODE_REPORTER);
    const words = without(suite.words, /^--watch$/, /^--test-reporter(-destination)?$/);
    const options = [
      ...['--test-reporter=spec', '--test-reporter-destination=stdout'],
      ...[`--test-reporter=${reports}/reporter.mjs`, `--test-reporter-destination=${reports}/report.jsonl`],
      ...filter('--test-name-pattern', invocation),
    ];
    // Node reads no option after the first file.
    return [...words.toSpliced(words.indexOf('--test') + 1, 0, ...options), ...(files ?? targets)];
  },
  read: readLines,
};

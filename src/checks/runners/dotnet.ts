import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import { chosenPaths, readIfThere, reportPath, without, type Reported, type TestRunner } from './reader';

const Text = z.string().catch('');
const Trx = z.object({
  TestRun: z.object({
    Results: z.object({
      UnitTestResult: z.array(
        z.object({
          testId: z.string(),
          testName: z.string(),
          outcome: z.string(),
          Output: z
            .object({ ErrorInfo: z.object({ Message: Text, StackTrace: Text }) })
            .optional()
            .catch(undefined),
        }),
      ),
    }),
    TestDefinitions: z.object({
      UnitTest: z.array(z.object({ id: z.string(), TestMethod: z.object({ className: z.string() }) })),
    }),
  }),
});
const STATUSES: Record<string, Reported['status'] | undefined> = {
  Passed: 'passed',
  NotExecuted: 'skipped',
  Inconclusive: 'skipped',
};
const ASSERTION = /^\s*(Assert\.\w+|Expected\b)/m;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  isArray: (name) => name === 'UnitTestResult' || name === 'UnitTest',
});

function parseTrx(xml = '') {
  try {
    return Trx.safeParse(parser.parse(xml)).data?.TestRun;
  } catch {
    return undefined;
  }
}

/** A report names no files, so a class is taken to be in the file of its name. */
export const dotnet: TestRunner = {
  language: 'dotnet',
  compiles: true,
  isSlowToStart: true,
  command(invocation) {
    const { suite, files, dry } = invocation;
    const words = without(
      suite.words,
      /^--no-(build|restore)$/,
      files ? /^--(results-directory|filter)$/ : /^--results-directory$/,
    );
    if (dry) return [...words, '--list-tests'];
    const classes = files?.map((file) => `FullyQualifiedName~${path.posix.parse(file).name}`);
    return [
      ...words,
      '--logger',
      'trx',
      '--results-directory',
      reportPath(invocation, ''),
      ...(classes ? ['--filter', classes.join('|')] : []),
    ];
  },

  async read(invocation, output) {
    const sources = invocation.paths.filter((file) => /\.[cf]s$/.test(file));
    const byClass = new Map<string, string | undefined>();
    for (const file of sources) {
      const { name } = path.posix.parse(file);
      byClass.set(name, byClass.has(name) ? undefined : file);
    }
    const names = (await readdir(reportPath(invocation, ''))).filter((name) => name.endsWith('.trx'));
    const reports = await Promise.all(
      names.map(async (name) => parseTrx(await readIfThere(reportPath(invocation, name)))),
    );
    const results = reports.flatMap((report) => {
      const classes = new Map(
        report?.TestDefinitions.UnitTest.map(({ id, TestMethod }) => [id, TestMethod.className]),
      );
      return (report?.Results.UnitTestResult ?? []).map(({ testId, testName, outcome, Output }): Reported => {
        const owner = classes.get(testId)?.replace(/,.*/, '') ?? '';
        const file = byClass.get(owner.replace(/\+.*/, '').replace(/.*\./, ''));
        const { Message = '', StackTrace = '' } = Output?.ErrorInfo ?? {};
        return {
          path: file,
          name: testName.startsWith(owner) ? testName : `${owner}.${testName}`,
          status: STATUSES[outcome] ?? 'failed',
          message: `${ASSERTION.test(Message) ? 'AssertionError: ' : ''}${Message}\n${StackTrace}`,
        };
      });
    });
    if (results.length > 0) return results;
    const message = output.match(/^.*: error [CF]S\d+.*/gm)?.join('\n');
    return message
      ? chosenPaths(invocation)?.map((file) => ({ path: file, status: 'failed', message }))
      : undefined;
  },
};

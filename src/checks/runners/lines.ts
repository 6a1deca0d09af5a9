import { stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { TestResult } from '../../domain/proof/proof';
import { parseJson, readIfThere, reportPath, repositoryPath, type Invocation, type Reported } from './reader';

const Line = TestResult.omit({ id: true }).partial({ name: true });

/** Writes a reporter of ours, and the list of chosen files beside it. Returns its absolute path, by which alone old runners load it. */
export async function writeReporter(invocation: Invocation, name: string, text: string): Promise<string> {
  const { root, suite, files } = invocation;
  const chosen = files?.map((file) => path.resolve(root, suite.folder, file)) ?? null;
  await writeFile(reportPath(invocation, 'chosen.json'), JSON.stringify(chosen));
  await writeFile(reportPath(invocation, name), text);
  return reportPath(invocation, name);
}

/** What our reporters write: one result a line, so that a run that is ended keeps those before it. */
export async function readLines(invocation: Invocation): Promise<Reported[] | undefined> {
  return (await readIfThere(reportPath(invocation, 'report.jsonl')))
    ?.split('\n')
    .flatMap((line) => Line.safeParse(parseJson(line)).data ?? [])
    .map((test) => ({ ...test, path: test.path && repositoryPath(invocation, test.path) }));
}

export const sinceLastLine = (invocation: Invocation): Promise<number | undefined> =>
  stat(reportPath(invocation, 'report.jsonl')).then(
    ({ mtimeMs }) => Date.now() - mtimeMs,
    () => undefined,
  );

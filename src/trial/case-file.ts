import { createReadStream, existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { MAX_ISSUE_CHARACTERS } from '../domain/issues/issue';
import { cleanPath } from '../domain/paths';
import { badInput, problemOf } from '../domain/problem';
import { readText } from '../platform/read-text';
import { filesAt, type Case, type FileSources } from './case';

const MAX_BYTES = 200e6;

const Path = z.string().refine((name) => cleanPath(name) === name, 'expected a path inside the repository');
const Texts = z.record(Path, z.string());
const Commit = z.string().regex(/^[\da-f]{7,64}$/i, 'expected a commit’s hash');

const Identified = z.looseObject({
  id: z.string().regex(/^\w[\w.+-]{0,119}$/, 'expected up to 120 letters, digits and . + - _'),
});
const Row = Identified.extend({
  repo: z
    .string()
    .regex(/^\w[\w.-]*\/[\w.-]+$/, 'expected OWNER/NAME')
    .optional(),
  base_commit: Commit,
  issue: z.string().regex(/\S/, 'expected some text').max(MAX_ISSUE_CHARACTERS),
  keep: z.array(z.string().min(1)).default([]),
  add: Texts.default({}),
  files: z.array(Path).default([]),
  judge: Texts.default({}),
  tests_commit: Commit.optional(),
  test_files: z.array(Path).default([]),
  fail_to_pass: z.array(z.string()).default([]),
}).refine(
  (row) => Object.keys(row.judge).length > 0 || (row.tests_commit && row.test_files.length > 0),
  'expected "judge", or "tests_commit" with "test_files"',
);

function checked<Value>(schema: z.ZodType<Value>, value: unknown, where: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw badInput(`Correct ${where}:\n${z.prettifyError(result.error)}`);
}

async function readRows(file: string): Promise<Map<string, object>> {
  const options = { name: file, maxBytes: MAX_BYTES, ifTooLarge: 'Split it.' };
  const lines = (await readText(createReadStream(file), options)).split('\n');
  const rows = new Map<string, object>();
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const where = `line ${index + 1} of ${file}`;
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch (error) {
      throw badInput(`Correct ${where}, which must be one JSON object: ${problemOf(error).message}`);
    }
    const row = checked(Identified, json, where);
    if (rows.has(row.id)) throw badInput(`Correct ${where}: the id ${row.id} is already taken.`);
    rows.set(row.id, row);
  }
  return rows;
}

const asFiles = (texts: Record<string, string>): FileSources =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, { text }]));

function repositoryIn(folder: string, name: string): string {
  const outer = path.resolve(folder, name.replace('/', '+'));
  return existsSync(path.join(outer, 'repo')) ? path.join(outer, 'repo') : outer;
}

export interface CaseFile {
  cases: string;
  /** A second file, whose rows fill in what the cases of the same id leave out. */
  issues?: string | undefined;
  /** Contains each case's repository as `OWNER+NAME`. Absent: all cases are about `repo`. */
  repos?: string | undefined;
  repo: string;
}

export async function casesInFile({ cases, issues, repos, repo }: CaseFile): Promise<Case[]> {
  const more = issues ? await readRows(issues) : undefined;
  const rows = await readRows(cases);
  if (rows.size === 0) throw badInput(`${cases} contains no cases. Write one JSON object a line.`);
  return [...rows].map(([id, fields]) => {
    const row = checked(Row, { ...more?.get(id), ...fields }, `the case ${id} in ${cases}`);
    return {
      id,
      source: repos && row.repo ? repositoryIn(repos, row.repo) : path.resolve(repo),
      base: row.base_commit,
      keep: row.keep,
      add: asFiles(row.add),
      issue: row.issue,
      judge: { ...(row.tests_commit && filesAt(row.tests_commit, row.test_files)), ...asFiles(row.judge) },
      standard: row.fail_to_pass.length > 0 ? { kind: 'named', names: row.fail_to_pass } : { kind: 'all' },
      fixedFiles: row.files,
    };
  });
}

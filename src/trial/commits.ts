import { roleOf } from '../codebase/rank/roles';
import { badInput } from '../domain/problem';
import { findRepository, resolveCommit } from '../git/repository';
import { gitFields } from '../git/run';
import { filesAt, type Case } from './case';

const DEEPEST = 2000;
const SAYS_FIX = /\b(?:(?:bug|hot)?fix(?:e[sd])?|bug|crash(?:es)?|regression)\b/i;
const TRAILER = /^[\w-]+-(?:by|id): .*$/gim;

async function caseOf(root: string, record: string): Promise<Case | undefined> {
  const [hashes = '', ...lines] = record.split('\n');
  const [commit = '', base] = hashes.split(' ');
  if (!base || !SAYS_FIX.test(lines[0] ?? '')) return undefined;
  const changed = await gitFields(root, [
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--diff-filter=d',
    base,
    commit,
  ]);
  const tests = changed.filter((path) => roleOf(path) === 'test');
  const fixedFiles = changed.filter((path) => roleOf(path) === 'source');
  if (tests.length === 0 || fixedFiles.length === 0) return undefined;
  return {
    id: commit.slice(0, 12),
    source: root,
    base,
    keep: [],
    add: {},
    issue: lines.join('\n').replace(TRAILER, '').trim(),
    judge: filesAt(commit, tests),
    standard: { kind: 'as-fixed', commit },
    fixedFiles,
  };
}

/** The newest commits that call themselves fixes and change both source and tests. The message is the issue. */
export async function casesInHistory(folder: string, count: number): Promise<Case[]> {
  const { root } = await findRepository(folder);
  const log = ['log', '-z', '--no-merges', '--no-show-signature', `-${DEEPEST}`, '--format=%H %P%n%B'];
  const cases: Case[] = [];
  for (const record of (await resolveCommit(root, 'HEAD')) ? await gitFields(root, log) : []) {
    const found = await caseOf(root, record);
    if (found && cases.push(found) === count) break;
  }
  if (cases.length > 0) return cases;
  throw badInput(
    `None of the last ${DEEPEST} commits says that it is a fix and changes both source and tests. Write cases and give them with --cases.`,
  );
}

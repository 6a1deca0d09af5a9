import { expect } from 'vitest';
import { project } from '../support';

/**
 * Proves a fix with two new branches. `test` gives a test file for cases of `fee(total)`; `code` gives the source with
 * the branches, or without. The first branch starts at `line`, and each takes three lines.
 */
export async function checkStrengthOf({ files, source, code, testFile, test, line, prepare = undefined }) {
  const base = { ...files, [source]: code(false), [testFile]: test([[1, 5]]) };
  const { prove, commit } = await project(base, { prepare });
  const cases = [
    [1, 5],
    [200, 0],
  ];
  const head = commit({ [source]: code(true), [testFile]: test(cases) });
  const proof = await prove(head, { ownTests: true, strength: { milliseconds: 240_000 } });
  expect(proof.result, proof.reason).toBe('proven');
  expect(proof.strength).toMatchObject({ level: 'weak', lines: { changed: 4, run: 3 } });
  expect(proof.strength.gaps).toEqual([
    { path: source, line, reason: 'No test fails if `>` becomes `>=`.' },
    { path: source, line: line + 4, reason: 'No test runs this line.' },
  ]);
}

/** The two branches, in a language with braces. */
export const branches = (isFixed: boolean, condition = (text: string) => `(${text})`) =>
  isFixed
    ? `  if ${condition('total > 100')} {\n    return 0;\n  }\n  if ${condition('total < 0')} {\n    return 9;\n  }\n`
    : '';

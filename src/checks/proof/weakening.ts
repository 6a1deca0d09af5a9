import { diffLines } from 'diff';
import { readFiles } from '../../git/trees';
import { isTestFile } from '../tree';

const ASSERTION = /\b(assert\w*|expect|should|raises|require\.[A-Z]\w*|t\.(Error|Fatal|Fail)\w*)\b/;
const SKIP =
  /\.(skip|skipIf|skipif|only|todo|fails|xfail|skipTest|Skip\w*)\b|\b(xit|xtest|xdescribe|fit|fdescribe)\(['"`]|\b(skip|todo): *(true|['"])|@(Disabled|Ignore|skip)\b|#\[ignore|collect_ignore/;
const COMMENT = /^\s*(\/\/|#(?!\[))/;

const squeezed = (text: string) => text.replace(/[\s,;]/g, '').replace(/['`]/g, '"');

/** What the change does to the tests that were there, where that could hide a failure. */
export async function weakenedTests(
  checkout: string,
  base: string,
  head: string,
  changed: string[],
): Promise<string[]> {
  const paths = changed.filter((path) => isTestFile(path) || path.endsWith('.rs'));
  const [before, after] = await Promise.all([
    readFiles(checkout, base, paths),
    readFiles(checkout, head, paths),
  ]);
  return [...before].flatMap(([path, bytes]) => {
    const now = after.get(path)?.toString();
    if (now === undefined) return isTestFile(path) ? [`The change deletes ${path}.`] : [];
    if (path.endsWith('.snap')) return [`The change rewrites the snapshot ${path}.`];

    const parts = diffLines(bytes.toString(), now, { timeout: 2000 }) ?? [];
    const linesOf = (side: 'added' | 'removed') =>
      parts
        .filter((part) => part[side])
        .flatMap((part) => part.value.split('\n'))
        .filter((line) => !COMMENT.test(line));
    const [added, removed] = [linesOf('added'), linesOf('removed')];
    // An assertion that only moved, or was only formatted anew, is still there.
    const kept = squeezed(added.join(''));
    const lost = removed.filter(
      (line) =>
        ASSERTION.test(line) &&
        !/^\s*(import|from|use)\b|require\(/.test(line) &&
        !kept.includes(squeezed(line)),
    ).length;
    const skips = (lines: string[]) => lines.filter((line) => SKIP.test(line)).length;
    return [
      ...(lost > 0
        ? [`The change removes or alters ${lost === 1 ? 'an assertion' : `${lost} assertions`} in ${path}.`]
        : []),
      ...(skips(added) > skips(removed) ? [`The change skips tests in ${path}.`] : []),
    ];
  });
}

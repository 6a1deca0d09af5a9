import { diffLines } from 'diff';

const ASSERTION = /\b(assert\w*|expect|should|raises|require\.[A-Z]\w*|t\.(Error|Fatal|Fail)\w*)\b/;
const SKIP =
  /\.(skip|skipIf|skipif|only|todo|fails|xfail|skipTest|Skip\w*)\b|\b(xit|xtest|xdescribe|fit|fdescribe)\(['"`]|\b(skip|todo): *(true|['"])|@(Disabled|Ignore|skip)\b|#\[ignore|collect_ignore/;
const COMMENT = /^\s*(\/\/|#(?!\[))/;
const STARTS_A_TEST =
  /^\s*((async )?def test\w*|class Test\w*|(test|it|describe)(\.(each|for|serial|concurrent))?[ (]|func (Test|Example)\w*|(async )?fn \w+\(\)|(public )?void \w+\(\)|TEST(_[FP])?\()/;
const ONLY_ASSERTS = /^\s*(assert|expect\(|(EXPECT|ASSERT)_|self\.assert|t\.(is|assert|deepEqual|equal))/;
/** Java allows no import to hide another. */
const JAVA_IMPORT = /^import (static )?[\w.]+;/;
const DECORATES = /^\s*(@|#\[)/;
const CLOSES = /^\s*[)\]}]/;

const normalised = (text: string) => text.replace(/[\s,;]/g, '').replace(/['`]/g, '"');
const indentOf = (line: string) => line.search(/\S/);

/** Each run of lines that an edit adds or removes, without blank lines and comments. */
export function editOf(before: string, after: string): Record<'added' | 'removed', string[][]> {
  const rewritten = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const parts = diffLines(before, after, { timeout: 2000 }) ?? rewritten;
  const blocksOf = (side: 'added' | 'removed') =>
    parts
      .filter((part) => part[side])
      .map(({ value }) => value.split('\n').filter((line) => line.trim() && !COMMENT.test(line)))
      .filter((lines) => lines.length > 0);
  return { added: blocksOf('added'), removed: blocksOf('removed') };
}

/**
 * Whether the edit plainly adds whole tests or assertions and nothing else, so that the old tests still check what
 * they did.
 */
export function onlyAddsTests(before: string, after: string): boolean {
  const { added, removed } = editOf(before, after);
  const isHarmless = (lines: string[]) => {
    const margin = Math.min(...lines.map(indentOf));
    const outer = lines.filter((line) => indentOf(line) === margin);
    const isNewTest = (line: string) => {
      const [start] = STARTS_A_TEST.exec(line) ?? [];
      // In Python, a second definition of a name replaces the first.
      return start !== undefined && !(/^\s*(async|def|class) /.test(start) && before.includes(`${start}(`));
    };
    return (
      indentOf(lines[0] ?? '') === margin &&
      !DECORATES.test(outer.at(-1) ?? '') &&
      !lines.some((line) => SKIP.test(line)) &&
      outer.every(
        (line) =>
          isNewTest(line) || [ONLY_ASSERTS, JAVA_IMPORT, DECORATES, CLOSES].some((kind) => kind.test(line)),
      )
    );
  };
  return removed.length === 0 && added.every(isHarmless);
}

/** What the edit does to the tests that were there, where that could hide a later failure. */
export function weakeningOf(path: string, before: string, after: string): string[] {
  const edit = editOf(before, after);
  const [added, removed] = [edit.added.flat(), edit.removed.flat()];
  if (path.endsWith('.snap')) return removed.length > 0 ? [`The change rewrites the snapshot ${path}.`] : [];
  // An assertion that only moved, or was only reformatted, is still there.
  const kept = normalised(added.join(''));
  const lost = removed.filter(
    (line) =>
      ASSERTION.test(line) &&
      !/^\s*(import|from|use)\b|require\(/.test(line) &&
      !kept.includes(normalised(line)),
  ).length;
  const onlyAddsNew =
    removed.length === 0 && edit.added.every((lines) => lines.some((line) => STARTS_A_TEST.test(line)));
  const skips = (lines: string[]) => lines.filter((line) => SKIP.test(line)).length;
  return [
    ...(lost > 0
      ? [`The change removes or alters ${lost === 1 ? 'an assertion' : `${lost} assertions`} in ${path}.`]
      : []),
    ...(!onlyAddsNew && skips(added) > skips(removed) ? [`The change skips tests in ${path}.`] : []),
  ];
}

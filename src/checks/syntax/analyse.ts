import type { Node } from 'web-tree-sitter';
import { grammarOf } from '../../../grammars/grammars';
import { withTree } from '../../codebase/parse/parser';
import { entryTrap } from './entry-trap';
import { LANGUAGES } from './languages';
import { isLoggingLine, isRustTest } from './exclusions';
import { codeLines, Lines } from './lines';
import { firstLineOf, FUNCTIONS, lastLineOf, withoutWhitespace } from './nodes';
import { specialCasesIn } from './special-cases';
import { StatementFinder } from './statements';
import type { ChangedCode, ChangedLines, ChangedText, Statement } from './types';

const SMALL_HUNK = 4;
const HUNKS_OF_A_RENAME = 3;

const wordsIn = (text: string) => new Set(text.match(/\w+/g));

/** The names that are gone from the file after several hunks replaced them. Putting one back shows nothing. */
function renamedIn({ text, hunks }: ChangedText): Set<string> {
  const kept = wordsIn(text);
  const counts = new Map<string, number>();
  for (const word of hunks.flatMap(({ removed }) => [...wordsIn(removed.join(''))]))
    if (!kept.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return new Set([...counts].flatMap(([word, count]) => (count >= HUNKS_OF_A_RENAME ? word : [])));
}

/** No changed line represents code that a function has lost. What was only moved, or only logged, is no loss. */
function isDeletion(root: Node, hunk: ChangedLines, lines: Lines, written: Set<string>): boolean {
  const lost = codeLines(hunk.removed).filter(
    (line) => !written.has(withoutWhitespace(line)) && !isLoggingLine(line),
  );
  if (lost.length === 0 || codeLines(lines.addedBy(hunk)).length > 0) return false;
  // Python's function ends with its last line, so what was lost there lies just after it.
  const indent = lost[0]?.search(/\S/) ?? 0;
  const row = lines.codeBefore(hunk.first);
  for (
    let node = root.descendantForPosition({ row: row - 1, column: lines.text(row).trimEnd().length - 1 });
    node;
    node = node.parent
  )
    if (FUNCTIONS.test(node.type) && lines.text(firstLineOf(node)).search(/\S/) < indent) return true;
  return false;
}

function revertsOf(
  root: Node,
  file: ChangedText,
  lines: Lines,
  statements: Statement[],
): ChangedCode['reverts'] {
  const written = new Set(file.hunks.flatMap((hunk) => lines.addedBy(hunk).map(withoutWhitespace)));
  const executable = new Set(statements.flatMap((statement) => statement.lines));
  const renamed = renamedIn(file);
  return file.hunks.flatMap((hunk) => {
    const [added, removed] = [codeLines(lines.addedBy(hunk)), codeLines(hunk.removed)];
    if (added.length + removed.length === 0) return [];
    const at = lines.addedBy(hunk).findIndex((_, offset) => executable.has(hunk.first + offset));
    const renames = [...wordsIn(removed.join(''))].some((word) => renamed.has(word));
    return {
      edits: [lines.revert(hunk)],
      line: hunk.first + Math.max(0, at),
      what: added.length > 0 ? 'this edit is undone' : 'the removed lines are put back',
      isInformative:
        isDeletion(root, hunk, lines, written) ||
        (at >= 0 && !renames && removed.length > 0 && Math.max(added.length, removed.length) <= SMALL_HUNK),
    };
  });
}

/** Rust keeps its tests in the same file, after an attribute. */
function withoutTests(root: Node, file: ChangedText): ChangedText {
  const tests = root.namedChildren.filter(isRustTest);
  const isOfTests = ({ first, added }: ChangedLines) =>
    tests.some((node) => first >= firstLineOf(node) - 2 && first + added <= lastLineOf(node) + 1);
  return { ...file, hunks: file.hunks.filter((hunk) => !isOfTests(hunk)) };
}

/** `tests` is the text that the change adds to tests. Undefined if the file cannot be parsed. */
export async function analyse(file: ChangedText, tests: string): Promise<ChangedCode | undefined> {
  const grammar = grammarOf(file.path);
  const language = grammar && LANGUAGES[grammar.name];
  if (!language) return undefined;
  const lines = new Lines(file);
  return withTree(grammar, file.text, ({ root }) => {
    const statements = new StatementFinder(file.text, lines, language).find(root);
    const code = withoutTests(root, file);
    return {
      ...file,
      statements,
      reverts: revertsOf(root, code, lines, statements),
      trap: entryTrap(root, code, { lines, language, statements }),
      specialCases: specialCasesIn(root, lines, tests),
    };
  });
}

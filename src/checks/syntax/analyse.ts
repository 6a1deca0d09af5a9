import type { Node } from 'web-tree-sitter';
import { grammarOf } from '../../../grammars/grammars';
import { withTree } from '../../codebase/parse/parser';
import { entryTrap } from './entry-trap';
import { LANGUAGES } from './languages';
import { isRustTest } from './left-alone';
import { codeLines, Lines } from './lines';
import { firstLineOf, lastLineOf } from './nodes';
import { specialCasesIn } from './special-cases';
import { StatementFinder } from './statements';
import type { ChangedCode, ChangedLines, ChangedText, Statement } from './types';

const SMALL_HUNK = 4;

function undoingsOf({ hunks }: ChangedText, lines: Lines, statements: Statement[]): ChangedCode['undoings'] {
  const executable = new Set(statements.flatMap((statement) => statement.lines));
  return hunks.flatMap((hunk) => {
    const [added, removed] = [codeLines(lines.addedBy(hunk)), codeLines(hunk.removed)];
    if (added.length + removed.length === 0) return [];
    const at = lines.addedBy(hunk).findIndex((_, offset) => executable.has(hunk.first + offset));
    return {
      edits: [lines.undoing(hunk)],
      line: hunk.first + Math.max(0, at),
      what: added.length > 0 ? 'this edit is undone' : 'the removed lines are put back',
      isSmall: at >= 0 && removed.length > 0 && Math.max(added.length, removed.length) <= SMALL_HUNK,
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
      undoings: undoingsOf(code, lines, statements),
      trap: entryTrap(root, code, { lines, language, statements }),
      specialCases: specialCasesIn(root, lines, tests),
    };
  });
}

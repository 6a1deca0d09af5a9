import type { Node } from 'web-tree-sitter';
import type { LanguageSyntax } from './languages';
import { codeLines, type Lines } from './lines';
import { firstLineOf, FUNCTIONS, lastLineOf, statementsIn } from './nodes';
import { trapBefore } from './positions';
import type { ChangedLines, ChangedText, TextEdit, Statement } from './types';

const depthOf = (line: string) => line.search(/\S/);
const leastDepth = (lines: string[]) =>
  lines.reduce((least, line) => Math.min(least, depthOf(line)), Infinity);

/** The body of the innermost function that contains all of a hunk, on both sides. */
function bodyAround(root: Node, lines: Lines, hunk: ChangedLines): Node | undefined {
  const depth = leastDepth(codeLines([...hunk.removed, ...lines.addedBy(hunk)]));
  // With nothing added, the removed lines may have ended the function, so the line before them is used.
  const line = lines.codeBefore(hunk.added > 0 ? hunk.first + 1 : hunk.first);
  const last = hunk.first + lines.addedBy(hunk).findLastIndex((text) => depthOf(text) >= 0);
  const offset = lines.offsetOf(line) + Math.max(0, depthOf(lines.text(line)));
  for (let node = root.descendantForIndex(offset); node; node = node.parent) {
    const body = FUNCTIONS.test(node.type) ? node.childForFieldName('body') : null;
    const containsIt =
      firstLineOf(node) < hunk.first && lastLineOf(node) >= Math.min(last, line + hunk.added);
    if (body?.type.match(/block|body/) && containsIt && depth > depthOf(lines.text(firstLineOf(node))))
      return body;
  }
  return undefined;
}

/** The edits that end the process when any changed code is reached. Nothing, if some is outside every function. */
export function entryTrap(
  root: Node,
  { text, hunks }: ChangedText,
  { lines, language, statements }: { lines: Lines; language: LanguageSyntax; statements: Statement[] },
): TextEdit[] | undefined {
  const owners = new Map(statements.flatMap((one) => one.lines.map((line) => [line, one] as const)));
  const traps = new Map<number, TextEdit[]>();
  for (const hunk of hunks) {
    const added = lines.addedBy(hunk);
    if (codeLines([...hunk.removed, ...added]).length === 0) continue;
    const body = bodyAround(root, lines, hunk);
    if (!body) return undefined;
    const own = added.flatMap((line, at) =>
      codeLines([line]).length > 0 ? [owners.get(hunk.first + at)] : [],
    );
    // Otherwise a test can gain from the removed lines without reaching the added ones.
    const replacesInPlace = leastDepth(codeLines(hunk.removed)) >= depthOf(codeLines(added)[0] ?? '');
    if (own.length > 0 && replacesInPlace && own.every((one) => one?.trap)) {
      for (const one of own) if (one?.trap) traps.set(one.start, one.trap);
      continue;
    }
    const [first] = statementsIn(body);
    const trap = first && trapBefore(first, 'listed', text, language);
    if (!trap) return undefined;
    traps.set(first.startIndex, trap);
  }
  return [...traps.values()].flat();
}

import type { Node } from 'web-tree-sitter';
import { python, type LanguageSyntax } from './languages';
import { isComment, wrapping } from './nodes';
import type { TextEdit } from './types';

const BRANCHES = /^(if_statement|(enhanced_)?for(_in)?_statement|while_statement)$/;
/** These contain a label beside their statements. */
const CASES = /case$|^switch_/;

/** `listed` is among others in a block; `alone` is a whole branch without braces; `declared` cannot run. */
export type StatementPosition = 'listed' | 'alone' | 'declared';

/** A node's position in its parent, if it is a statement. `field` is its name there. */
export function positionOf(
  node: Node,
  parent: Node,
  field: string | null,
  { blocks, bodies }: LanguageSyntax,
): StatementPosition | undefined {
  if (!node.isNamed || isComment(node) || blocks.includes(node.type) || node.type === 'case_clause')
    return undefined;
  if (bodies.includes(parent.type)) return 'declared';
  if (blocks.includes(parent.type)) {
    const isLabel = CASES.test(parent.type) && !/(statement|declaration)$/.test(node.type);
    return isLabel || field === 'communication' ? undefined : 'listed';
  }
  const isBranch = BRANCHES.test(parent.type) && /^(consequence|alternative|body)$/.test(field ?? '');
  const isAlone =
    isBranch || parent.type === 'else_clause' || (parent.type === 'match_arm' && field === 'value');
  return isAlone && !node.type.endsWith('_clause') ? 'alone' : undefined;
}

/** The edits that end the process just before a statement of `text`. */
export function trapBefore(
  node: Node,
  position: StatementPosition,
  text: string,
  language: LanguageSyntax,
): TextEdit[] | undefined {
  // Nothing may come before `super(…)` in Java.
  if (position === 'declared' || node.type === 'explicit_constructor_invocation') return undefined;
  if (position === 'alone') return wrapping(node, `{ ${language.exit}`, ' }');
  const start = node.startIndex;
  const indentation = text.slice(text.lastIndexOf('\n', start) + 1, start);
  const separator = language !== python ? '' : indentation.trim() ? '; ' : `\n${indentation}`;
  return [{ start, end: start, text: language.exit + separator }];
}

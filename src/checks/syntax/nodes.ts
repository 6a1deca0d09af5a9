import type { Node } from 'web-tree-sitter';
import { shorten } from '../../domain/text';
import type { TextEdit } from './types';

const LONGEST_QUOTE = 50;

export const FUNCTIONS =
  /^((generator_)?function(_(declaration|expression|definition|item))?|arrow_function|method_(definition|declaration)|constructor_declaration|func_literal)$/;
export const STRINGS =
  /^(template_|concatenated_|interpreted_|raw_)?string(_literal)?$|^(char|character|rune)(_literal)?$/;
export const NUMBERS = /^(number|integer|float|(int|\w*integer|float|\w*floating_point)_literal)$/;
export const BOOLEANS = /^(true|false|boolean_literal)$/;
export const JUMPS = ['return', 'throw', 'raise', 'break', 'continue', 'goto'].flatMap((word) => [
  `${word}_statement`,
  `${word}_expression`,
]);

export const isComment = (node: Node) => node.type.endsWith('comment');

export const partsOf = (node: Node): Node[] => node.namedChildren.filter((child) => !isComment(child));

export const firstLineOf = (node: Node) => node.startPosition.row + 1;
export const lastLineOf = ({ startPosition, endPosition: { row, column } }: Node) =>
  column === 0 && row > startPosition.row ? row : row + 1;

export function unwrapped(node: Node): Node {
  const [inner] = node.type === 'parenthesized_expression' ? partsOf(node) : [];
  return inner ? unwrapped(inner) : node;
}

/** The statements of a branch, with or without braces. */
export const statementsIn = (node: Node): Node[] =>
  /^(statement_)?(block|list)$/.test(node.type) ? partsOf(node).flatMap(statementsIn) : [node];

/** The parts of an expression with one operator between two operands. */
export function binaryOf(node: Node): { left: Node; operator: Node; right: Node } | undefined {
  if (!/^(binary_(expression|operator)|boolean_operator|comparison_operator)$/.test(node.type))
    return undefined;
  const [left, operator, right, more] = node.children.filter((child) => !isComment(child));
  return left && operator && right && !more ? { left, operator, right } : undefined;
}

/** What decides between the branches of an `if`, a conditional expression or a comprehension. */
export function conditionOf(node: Node): Node | undefined {
  const condition = /^(if_(statement|expression)|elif_clause|ternary_expression)$/.test(node.type)
    ? node.childForFieldName('condition')
    : node.type === 'conditional_expression'
      ? partsOf(node)[1]
      : node.type === 'if_clause' && partsOf(node)[0];
  return condition ? unwrapped(condition) : undefined;
}

/** What runs if the condition is true. */
export const consequenceOf = (node: Node): Node | undefined =>
  node.type === 'conditional_expression'
    ? partsOf(node)[0]
    : (node.childForFieldName('consequence') ?? undefined);

export const withoutWhitespace = (text: string) => text.replace(/\s+/g, '');

/** Code within a sentence. */
export const quoted = (code: string) =>
  `\`${shorten(code.slice(0, 400).replace(/\s+/g, ' ').replace(/;$/, '').replaceAll('`', "'"), LONGEST_QUOTE)}\``;

export const replacing = (node: Node, text: string): TextEdit[] => [
  { start: node.startIndex, end: node.endIndex, text },
];

/** Two insertions, so that edits inside the node can be made as well. */
export const wrapping = (node: Node, before: string, after: string): TextEdit[] => [
  { start: node.startIndex, end: node.startIndex, text: before },
  { start: node.endIndex, end: node.endIndex, text: after },
];

import type { Node } from 'web-tree-sitter';
import { python, type LanguageSyntax } from './languages';
import { isFixedInTests, joinsText, picksAnExtreme } from './exclusions';
import {
  binaryOf,
  BOOLEANS,
  conditionOf,
  firstLineOf,
  JUMPS,
  NUMBERS,
  partsOf,
  quoted,
  replacing,
  unwrapped,
  wrapping,
} from './nodes';
import type { TextEdit, Mutant } from './types';

/** A mutant of `subject`, which is made only if that is new. The lower its rank, the more it tells. */
export interface RankedMutant extends Mutant {
  subject: Node;
  rank: number;
}

const BOUNDARIES: Record<string, string> = { '<': '<=', '<=': '<', '>': '>=', '>=': '>' };
const OPPOSITES: Record<string, string> = { '==': '!=', '!=': '==', '===': '!==', '!==': '===' };
const ARITHMETIC: Record<string, string> = { '+': '-', '-': '+', '*': '+', '/': '*', '//': '*', '%': '*' };
const LOGICAL = /^(&&|\|\||\?\?|and|or)$/;
const CONTAINS_A_VALUE =
  /^(return_\w+|subscript|slice|(subscript|index|slice)_expression|array_access|assignment|variable_declarator|(const|static)_item|expression_list|pair)$/;
/** Methods that normalise a value and keep its type, so that a call of one can be left out. */
const NORMALISING_CALL =
  /\.\s*([lr]?strip|lower|upper|casefold|trim(_?(start|end))?|to_?(lower|upper)_?case|abs|reversed?|sort(ed)?)\(\)$/i;
const EXTREMES: Record<string, string> = {
  min: 'max',
  max: 'min',
  Min: 'Max',
  Max: 'Min',
  floor: 'ceil',
  ceil: 'floor',
};
const ACTIONS = /^(expression|assignment|inc|dec|send|defer|go|delete)_statement$/;

const propose = (
  rank: number,
  subject: Node,
  what: string,
  edits: TextEdit[],
  at = subject,
): RankedMutant => ({
  rank,
  subject,
  what,
  edits,
  line: firstLineOf(at),
});

const swap = (rank: number, subject: Node, token: Node, text: string) =>
  propose(rank, subject, `${quoted(token.text)} becomes ${quoted(text)}`, replacing(token, text), token);

const isLogical = (node: Node) => LOGICAL.test(binaryOf(unwrapped(node))?.operator.text ?? '');

function fixedTo(value: boolean, node: Node, language: LanguageSyntax): TextEdit[] {
  if (!language.isCompiled) return replacing(node, language[value ? 'true' : 'false']);
  return wrapping(node, '((', value ? ') || true)' : ') && false)');
}

function ofCondition(condition: Node, language: LanguageSyntax): RankedMutant[] {
  if (isFixedInTests(condition) || condition.type.startsWith('let_')) return [];
  const operator = binaryOf(condition)?.operator.text ?? '';
  // Leaving out each operand already tries the other value.
  const values = !LOGICAL.test(operator) ? [false, true] : /&&|and/.test(operator) ? [false] : [true];
  return values.map((value) => {
    const what = `${quoted(condition.text)} is always ${String(value)}`;
    return propose(value ? 2 : 1, condition, what, fixedTo(value, condition, language));
  });
}

function ofBinary(node: Node, language: LanguageSyntax): RankedMutant[] {
  const binary = binaryOf(node);
  if (!binary) return [];
  const { left, operator, right } = binary;
  if (LOGICAL.test(operator.text))
    return [left, right].flatMap((operand) => {
      if (isLogical(operand) || isFixedInTests(operand)) return [];
      const edits = language.isCompiled
        ? fixedTo(operator.text === '&&', operand, language)
        : replacing(node, `(${(operand === left ? right : left).text})`);
      return propose(0, operand, `${quoted(operand.text)} is left out`, edits);
    });
  if (isFixedInTests(node)) return [];
  const [boundary, opposite, other] = [BOUNDARIES, OPPOSITES, ARITHMETIC].map(
    (table) => table[operator.text],
  );
  if (boundary) return picksAnExtreme(node, left, right) ? [] : [swap(0, node, operator, boundary)];
  if (opposite) return isDecisive(node) ? [] : [swap(2, node, operator, opposite)];
  return other && !joinsText(node) ? [swap(1, node, operator, other)] : [];
}

/** Whether it is a condition or an operand of one, which have mutants of their own. */
function isDecisive(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'parenthesized_expression') return isDecisive(parent);
  return parent !== null && (isLogical(parent) || conditionOf(parent)?.id === unwrapped(node).id);
}

function ofLiteral(node: Node, language: LanguageSyntax): RankedMutant[] {
  const subject = node.parent ?? node;
  if (BOOLEANS.test(node.type) && node.isNamed && !/^(while|parenthesized)/.test(subject.type))
    return [swap(2, subject, node, language[node.text === language.true ? 'false' : 'true'])];
  return NUMBERS.test(node.type) && /^(0|[1-9]\d?)$/.test(node.text) && CONTAINS_A_VALUE.test(subject.type)
    ? [swap(3, subject, node, String(Number(node.text) + 1))]
    : [];
}

function ofCall(node: Node): RankedMutant[] {
  if (!/^(call|call_expression|method_invocation)$/.test(node.type)) return [];
  const callee = node.childForFieldName('function') ?? node.childForFieldName('name');
  const name = callee?.lastNamedChild ?? callee;
  const other = name && Object.hasOwn(EXTREMES, name.text) && EXTREMES[name.text];
  if (name && other) return [swap(1, node, name, other)];
  const [normalising] = NORMALISING_CALL.exec(node.text.slice(-40)) ?? [];
  if (!normalising || !name) return [];
  const edits = [{ start: node.endIndex - normalising.length, end: node.endIndex, text: '' }];
  return [propose(1, node, `${quoted(normalising)} is left out`, edits, name)];
}

/** The mutants of one node, without those of the nodes in it. */
export function mutantsOf(node: Node, language: LanguageSyntax): RankedMutant[] {
  const condition = conditionOf(node);
  return condition
    ? ofCondition(condition, language)
    : [...ofBinary(node, language), ...ofLiteral(node, language), ...ofCall(node)];
}

/** Python declares a variable by assigning it, so leaving that out only shows that the name is used. */
function declares(statement: Node, language: LanguageSyntax): boolean {
  const [first] = partsOf(statement);
  const target = language === python && first?.type === 'assignment' && first.childForFieldName('left');
  return target ? !/^(attribute|subscript)$/.test(target.type) : false;
}

/** The mutant that takes away what a whole statement does, if it has one. `isLast`: nothing follows it in its function. */
export function removalOf(statement: Node, language: LanguageSyntax, isLast: boolean): RankedMutant[] {
  const [value] = partsOf(statement);
  if (statement.type === 'return_statement' && isLast) {
    const { nothing } = language;
    if (!value || !nothing || /^(none|null|undefined|false)$/.test(value.type)) return [];
    return [propose(4, statement, `${quoted(nothing)} is returned here`, replacing(value, nothing))];
  }
  // Rust's `if`, `match` and loops are expressions, and the statements in them have mutants of their own.
  const isCompound = /^(if|match|for|while|loop|unsafe)_|^block$/.test(value?.type ?? '');
  const acts = (ACTIONS.test(statement.type) && !isCompound) || JUMPS.includes(statement.type);
  if (!acts || declares(statement, language)) return [];
  const edits =
    language === python ? replacing(statement, 'pass') : wrapping(statement, ...language.switchOff);
  return [propose(3, statement, `${quoted(statement.text)} is removed`, edits)];
}

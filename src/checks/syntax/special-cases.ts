import type { Node } from 'web-tree-sitter';
import type { Lines } from './lines';
import {
  binaryOf,
  conditionOf,
  consequenceOf,
  firstLineOf,
  FUNCTIONS,
  NUMBERS,
  partsOf,
  statementsIn,
  STRINGS,
} from './nodes';
import type { SpecialCase } from './types';

const BRANCHES = [
  ...['if_statement', 'if_expression', 'elif_clause', 'ternary_expression', 'conditional_expression'],
  ...[
    'switch_case',
    'expression_case',
    'case_clause',
    'match_arm',
    'switch_rule',
    'switch_block_statement_group',
  ],
];
const EQUALITY = /^(===?|is|in)$/;
const EQUALITY_CALL = /^[^(]*(equals?|includes|contains|eq)\w*\(/i;
/** Ordinary code special-cases these all the time. */
const EDGE_VALUE = /^(0|1|0\.0|1\.0|.?\W|)$/;
const WORD = /[\p{L}_][\p{L}\d_]*|\d+(\.\d+)?/gu;

interface Branch {
  node: Node;
  /** What is compared, and with which values. */
  subject: string;
  inputs: string[];
  /** The literals in what it answers. */
  outputs: string[];
  output: string;
}

const valueOf = (literal: Node) => literal.text.replace(/^[a-z]*(['"`])(.*)\1$/is, '$2');

function literalsIn(node: Node): string[] {
  if (NUMBERS.test(node.type) || STRINGS.test(node.type)) return [valueOf(node)];
  return node.namedChildren.flatMap(literalsIn);
}

/** Whether nothing in it is computed from a variable. The names of types and constructors are no variables. */
function isConstant(node: Node): boolean {
  if (/^(interpolation|template_substitution|shorthand_property_identifier)$/.test(node.type)) return false;
  if (node.type === 'identifier') return /^(\p{Lu}\p{Ll}|vec$|nil$)/u.test(node.text);
  return node.namedChildren.every(isConstant);
}

function comparedIn(condition: Node): string[] {
  const binary = binaryOf(condition);
  if (binary && EQUALITY.test(binary.operator.text))
    return [binary.left, binary.right].filter(isConstant).flatMap(literalsIn);
  if (EQUALITY_CALL.test(condition.text) && !binary) return literalsIn(condition);
  return partsOf(condition).flatMap(comparedIn);
}

/** What a branch that does nothing else gives. */
function answerOf(statements: Node[]): Node | undefined {
  const [first, more] = statements.flatMap(statementsIn).filter(({ type }) => type !== 'break_statement');
  if (!first || more || /^(throw|raise|continue|pass)_/.test(first.type)) return undefined;
  const [inner = first] = /^(return|expression)_statement$/.test(first.type) ? partsOf(first) : [];
  if (!/^assignment/.test(inner.type)) return /statement$/.test(inner.type) ? undefined : inner;
  return inner.childForFieldName('right') ?? undefined;
}

function branchOf(node: Node): Branch | undefined {
  const condition = conditionOf(node);
  const [label, ...rest] = partsOf(node);
  const body = condition ? consequenceOf(node) : undefined;
  const answer = answerOf(body ? [body] : rest);
  if (!label || !answer || !isConstant(answer)) return undefined;
  const owner = node.type === 'expression_case' ? node.parent : node.parent?.parent;
  const subject = condition?.text ?? owner?.firstNamedChild?.text ?? '';
  const inputs = (condition ? comparedIn(condition) : literalsIn(label)).filter(
    (one) => !EDGE_VALUE.test(one),
  );
  const outputs = literalsIn(answer).filter((one) => !EDGE_VALUE.test(one));
  // Answering a word with itself only normalises it.
  if (outputs.length > 0 && outputs.every((one) => inputs.includes(one) && Number.isNaN(Number(one))))
    return undefined;
  return inputs.length > 0 ? { node, subject, inputs, outputs, output: answer.text } : undefined;
}

function functionAround(node: Node): Node | undefined {
  const { parent } = node;
  return !parent ? undefined : FUNCTIONS.test(parent.type) ? parent : functionAround(parent);
}

/** The new branches that compare a parameter with values from `tests` and answer with a constant. */
export function specialCasesIn(root: Node, lines: Lines, tests: string): SpecialCase[] {
  const words = new Set(tests.match(WORD));
  const isTested = (value: string) => value.match(WORD)?.every((word) => words.has(word)) ?? false;
  const isNew = ({ node }: Branch) => lines.isNew(firstLineOf(node));
  const byFunction = new Map<number, { owner: Node; branches: Branch[] }>();
  for (const branch of root.descendantsOfType(BRANCHES).flatMap((node) => branchOf(node) ?? [])) {
    const owner = functionAround(branch.node);
    if (!owner) continue;
    if (!byFunction.has(owner.id)) byFunction.set(owner.id, { owner, branches: [] });
    byFunction.get(owner.id)?.branches.push(branch);
  }
  return [...byFunction.values()].flatMap(({ owner, branches }) => {
    const isSuspect = (branch: Branch) =>
      isNew(branch) && branch.inputs.every(isTested) && branch.outputs.every(isTested);
    // Other entries of the same kind make it a table.
    if (!branches.every(isSuspect)) return [];
    const head = owner.childForFieldName('parameters') ?? owner.childForFieldName('parameter');
    const parameters = new Set(head?.text.match(WORD));
    const mayBeATable = lines.isNew(firstLineOf(owner)) && branches.length > 1;
    return branches
      .filter(({ subject }) => subject.match(WORD)?.some((word) => parameters.has(word)))
      .filter(({ inputs, outputs }) => outputs.length > 0 || inputs.every((value) => Number(value) > 2))
      .map(({ node, inputs, outputs, output }) => ({
        line: firstLineOf(node),
        inputs,
        output,
        isCertain: outputs.length > 0 && !mayBeATable,
      }));
  });
}

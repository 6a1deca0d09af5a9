// Code that nobody would write a test for. A gap there would only teach users to ignore gaps.
import type { Node } from 'web-tree-sitter';
import {
  binaryOf,
  conditionOf,
  consequenceOf,
  partsOf,
  withoutWhitespace,
  statementsIn,
  STRINGS,
} from './nodes';

const CALLS = /^(call|call_expression|method_invocation|macro_invocation|(new|object_creation)_expression)$/;
const LOGS =
  /(^|\.)_*(console|log|logger|logging|slog|tracing|metrics)(\(\))?(\.|::)|(^|\.)(debug|trace)(f|ln|_assert\w*)?!?$|^(info|warn|error|assert\w*|unreachable)!$/i;
/** Their arguments are sizes, delays or the wording of a message. */
const TAKES_HINTS =
  /^make$|(sleep|timeout|capacity|reserve|grow|Errorf|errors\.New|warn|Error|Exception)!?$|^new(Array|Hash|String)(List|Map|Set|Builder)/i;
const NOT_UNDER_TEST =
  /\b(TYPE_CHECKING|__name__|__DEV__|NODE_ENV|sys\.(version_info|platform)|isDebugEnabled)\b/;
const NEVER_RUNS =
  /^(import|future_import|package|use|global|nonlocal|pass|empty|assert|interface|type|ambient|extern_crate)(_\w+)?_(statement|declaration|clause)$|^(type(_annotation|_arguments|_parameters)?|decorator|(marker_)?annotation|(inner_)?attribute_item|(struct|enum|type)_item|macro_definition|\w+_signature)$/;

function calleeOf(node: Node): string {
  if (!CALLS.test(node.type)) return '';
  const end = node.lastNamedChild?.startIndex ?? node.endIndex;
  return withoutWhitespace(node.text.slice(0, Math.min(end - node.startIndex, 200)));
}

function isLogging(statement: Node): boolean {
  const [only] = statement.type === 'expression_statement' ? partsOf(statement) : [statement];
  return only !== undefined && LOGS.test(calleeOf(only));
}

export const isLoggingLine = (line: string) => LOGS.test(withoutWhitespace(line).split('(', 1)[0] ?? '');

export function isRustTest(node: Node): boolean {
  const before = node.previousNamedSibling;
  if (before?.type !== 'attribute_item') return false;
  return /^#\[(cfg\((all\()?|\w+::)?test\b/.test(before.text) || isRustTest(before);
}

/** Whether a node and all in it is left out of the measurement. */
export function isLeftOut(node: Node): boolean {
  if (NEVER_RUNS.test(node.type) || isLogging(node)) return true;
  if (node.type.endsWith('_item')) return isRustTest(node);
  if (node.type === 'expression_statement') return /^(string|ellipsis)$/.test(partsOf(node)[0]?.type ?? '');
  if (!/^if_(statement|expression)$/.test(node.type) || node.childForFieldName('alternative')) return false;
  const consequence = consequenceOf(node);
  return consequence !== undefined && statementsIn(consequence).every(isLogging);
}

/** Whether a node counts as code, but nothing in it is mutated. */
export const isNotMutated = (node: Node) =>
  TAKES_HINTS.test(calleeOf(node)) || /^(throw|raise)_statement$|parameters$/.test(node.type);

/** Such a condition is the same in every test run. */
export const isFixedInTests = (condition: Node) => NOT_UNDER_TEST.test(condition.text);

export function joinsText(node: Node): boolean {
  const binary = binaryOf(node);
  return binary ? joinsText(binary.left) || joinsText(binary.right) : STRINGS.test(node.type);
}

/** In `if (a > most) most = a`, it makes no difference what happens when the two are equal. */
export function picksAnExtreme(comparison: Node, left: Node, right: Node): boolean {
  const owner = [comparison.parent, comparison.parent?.parent].find(
    (one) => one && conditionOf(one)?.id === comparison.id,
  );
  const consequence = owner && consequenceOf(owner);
  const [only, more] = consequence ? statementsIn(consequence) : [];
  const [a, b] = [withoutWhitespace(left.text), withoutWhitespace(right.text)];
  const choices = [`${a}=${b}`, `${b}=${a}`, a, b, `return${a}`, `return${b}`];
  return only !== undefined && !more && choices.includes(withoutWhitespace(only.text).replace(/;$/, ''));
}

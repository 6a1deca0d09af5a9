import type { Node, QueryCapture } from 'web-tree-sitter';
import type { Grammar, Import } from '../../../grammars/grammar';
import type { Definition } from '../../domain/codebase';
import type { Syntax } from './parser';

export interface Tag extends Definition {
  /** The line that holds its name. */
  head: number;
  /** It only lends its name to its children, as a Rust `impl` does. */
  scope: boolean;
  children: Tag[];
}

export interface SymbolReference {
  kind: 'call' | 'inherit';
  /** `total` or `cart.total`; `?.total` when what it is called on has no name. */
  target: string;
  line: number;
}

export interface Tags {
  /** The outermost definitions, in file order. */
  definitions: Tag[];
  mentions: SymbolReference[];
  imports: Import[];
}

interface Found {
  role: string;
  node: Node;
  name: Node;
  owner: string | undefined;
}

const ROLES = ['function', 'class', 'scope', 'other'];
const DEEPEST_DEFINITION = 32;
// A query's cost grows with the square of a tree's depth, which only generated code takes past this.
const DEEPEST_NODE = 200;
const LONGEST_NAME = 200;

/** Runs a grammar's query, and turns its captures into definitions, mentions and imports. */
export function readTags(grammar: Grammar, path: string, { root, text, query }: Syntax): Tags {
  const found = new Map<number, Found>();
  const decorators = new Map<number, Node>();
  const mentions: SymbolReference[] = [];
  const imports: Import[] = [];
  for (const { captures } of query.matches(root, { maxStartDepth: DEEPEST_NODE })) {
    for (const { name: role, node } of captures) {
      if (role === 'call' || role === 'base') {
        const target = targetAt(text, node.startIndex, grammar.calledName ?? NAME);
        const line = node.startPosition.row + 1;
        if (target) mentions.push({ kind: role === 'call' ? 'call' : 'inherit', target, line });
      } else if (role === 'import') {
        for (const taken of grammar.imports?.(node, path) ?? []) imports.push(taken);
      } else if (role === 'decorator') {
        decorators.set(nextToken(text, node.endIndex), node);
      } else if (ROLES.includes(role)) {
        noteDefinition(found, role, node, captures);
      }
    }
  }
  return { definitions: nest([...found.values()], text, decorators), mentions, imports };
}

// Several patterns may match one name, as in `const f = () => {}`; the most specific role wins.
function noteDefinition(found: Map<number, Found>, role: string, node: Node, captures: QueryCapture[]): void {
  const captured = (wanted: string) => captures.find((capture) => capture.name === wanted)?.node;
  const name = captured('name') ?? declaredName(captured('declarator'));
  if (!name) return;
  const rival = found.get(name.startIndex);
  if (rival && ROLES.indexOf(rival.role) <= ROLES.indexOf(role)) return;
  found.set(name.startIndex, { role, node, name, owner: captured('owner')?.text });
}

function declaredName(declarator: Node | undefined): Node | undefined {
  let node = declarator;
  while (node?.type.endsWith('declarator')) {
    node = node.childForFieldName('declarator') ?? node.lastNamedChild ?? undefined;
  }
  return node;
}

function nest(found: Found[], text: string, decorators: Map<number, Node>): Tag[] {
  const outermost: Tag[] = [];
  const open: { tag: Tag; endIndex: number }[] = [];
  found.sort((a, b) => a.node.startIndex - b.node.startIndex || b.node.endIndex - a.node.endIndex);
  for (const { role, node, name, owner } of found) {
    while ((open.at(-1)?.endIndex ?? Infinity) <= node.startIndex) open.pop();
    const parent = open.at(-1)?.tag;
    const parts = partsOfName(name.text);
    const plainName = parts.at(-1);
    if (!plainName || open.length >= DEEPEST_DEFINITION) continue;
    const { row, column } = node.endPosition;
    const tag: Tag = {
      name: plainName,
      qualifiedName: [parent?.qualifiedName, owner, ...parts].filter(Boolean).join('.'),
      kind: role === 'function' || role === 'other' ? role : 'class',
      start: firstLine(node, text, decorators),
      end: column === 0 ? row : row + 1,
      head: name.startPosition.row + 1,
      scope: role === 'scope',
      children: [],
    };
    (parent?.children ?? outermost).push(tag);
    open.push({ tag, endIndex: node.endIndex });
  }
  return outermost;
}

/** `Stack<T>::push` gives `Stack` and `push`. Of a name that an unknown macro runs into, the last line counts. */
const partsOfName = (written: string) =>
  written
    .slice(written.lastIndexOf('\n') + 1)
    .slice(0, LONGEST_NAME)
    .split('::')
    .map((part) => (part.startsWith('operator') ? part : part.replace(/(?<=\w)<.*/, '')).trim())
    .filter(Boolean);

function firstLine(node: Node, text: string, decorators: Map<number, Node>): number {
  let first = node;
  for (;;) {
    const above = decorators.get(nextToken(text, first.startIndex - first.startPosition.column));
    if (!above || above.startIndex >= first.startIndex) return first.startPosition.row + 1;
    first = above;
  }
}

const SPACE_AND_COMMENTS = /(?:\s+|\/\/.*|# .*){0,200}/y;

function nextToken(text: string, offset: number): number {
  SPACE_AND_COMMENTS.lastIndex = offset;
  SPACE_AND_COMMENTS.test(text);
  return SPACE_AND_COMMENTS.lastIndex;
}

const NAME = /#?[\w$\u0080-\uffff]{1,200}/y;
const RECEIVER = /(?<=((?:[\w$]{1,80}(?:\.|::)){0,6}[\w$]{1,80}|super\(\)|)(?:[?&]?\.|::|\??->))/y;

// Calls are most of all captures, and reading the text costs far less than asking the tree.
function targetAt(text: string, offset: number, pattern: RegExp): string | undefined {
  pattern.lastIndex = offset;
  const name = pattern.exec(text)?.[0];
  if (!name || !'.:>'.includes(text[offset - 1] ?? ' ') || text.startsWith('...', offset - 3)) return name;
  RECEIVER.lastIndex = offset;
  const receiver = RECEIVER.exec(text)?.[1];
  return receiver === undefined ? name : `${receiver.replaceAll('::', '.') || '?'}.${name}`;
}

/** Every definition, each before those inside it. */
export function flatten(tags: Tag[]): Definition[] {
  return tags.flatMap(({ name, qualifiedName, kind, start, end, scope, children }) => [
    ...(scope ? [] : [{ name, qualifiedName, kind, start, end }]),
    ...flatten(children),
  ]);
}

import { Language, Parser, Query, type Node } from 'web-tree-sitter';
import type { Grammar } from '../../../grammars/grammar';
import { bundlePath } from '../../platform/folders';

interface Loaded {
  parser: Parser;
  query: Query;
}

let runtime: Promise<void> | undefined;
const loaded = new Map<Grammar, Promise<Loaded>>();

async function load(grammar: Grammar): Promise<Loaded> {
  await (runtime ??= Parser.init({ locateFile: () => bundlePath('grammars', 'runtime.wasm') }));
  const language = await Language.load(bundlePath('grammars', `${grammar.name}.wasm`));
  return { parser: new Parser().setLanguage(language), query: new Query(language, grammar.query) };
}

/** Loads a grammar and compiles its query, once for each thread. */
export function prepare(grammar: Grammar): Promise<Loaded> {
  const ready = loaded.get(grammar) ?? load(grammar);
  loaded.set(grammar, ready);
  return ready;
}

// Recovering from errors can take the parser far longer than the text's size suggests.
const MOST_MILLISECONDS = 10_000;

/** Parses `text` and lends its tree to `read`. Undefined when parsing does not end in time. */
export async function withTree<Result>(
  grammar: Grammar,
  text: string,
  read: (root: Node, query: Query) => Result,
): Promise<Result | undefined> {
  const { parser, query } = await prepare(grammar);
  const deadline = Date.now() + MOST_MILLISECONDS;
  const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
  if (!tree) {
    parser.reset();
    return undefined;
  }
  try {
    return read(tree.rootNode, query);
  } finally {
    tree.delete();
  }
}

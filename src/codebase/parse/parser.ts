import { Language, Parser, Query, type Node, type Tree } from 'web-tree-sitter';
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
function prepare(grammar: Grammar): Promise<Loaded> {
  const ready = loaded.get(grammar) ?? load(grammar);
  loaded.set(grammar, ready);
  return ready;
}

// Recovering from errors can take the parser far longer than the text's size suggests.
export const MOST_SECONDS = 10;
// Valid code takes time in step with its size, but for ambiguities that only a made-up file has.
const MOST_SECONDS_WITHOUT_ERRORS = 120;

/** The processor's time, not the clock's, so that a busy machine parses what an idle one does. */
function secondsUsed(): number {
  // Node counts by thread from 22.19.
  const { user, system } =
    'threadCpuUsage' in process ? process.threadCpuUsage() : (process as NodeJS.Process).cpuUsage();
  return (user + system) / 1e6;
}

function parseInTime(parser: Parser, text: string): Tree | undefined {
  const [start, earliest] = [secondsUsed(), Date.now() + MOST_SECONDS * 1000];
  const tree = parser.parse(text, null, {
    progressCallback: ({ hasError }) =>
      Date.now() > earliest &&
      secondsUsed() - start > (hasError ? MOST_SECONDS : MOST_SECONDS_WITHOUT_ERRORS),
  });
  if (!tree) parser.reset();
  return tree ?? undefined;
}

export interface Syntax {
  root: Node;
  /** What was parsed. It has the lines of the text given, but not always its offsets. */
  text: string;
  query: Query;
}

/** Parses `given` and lends its tree to `read`. Undefined when it takes too long, or nests too deeply. */
export async function withTree<Result>(
  grammar: Grammar,
  given: string,
  read: (syntax: Syntax) => Result,
): Promise<Result | undefined> {
  const { parser, query } = await prepare(grammar);
  const text = grammar.withoutMacros?.(given) ?? given;
  const tree = parseInTime(parser, text);
  const asGiven = text !== given && tree?.rootNode.hasError ? parseInTime(parser, given) : undefined;
  try {
    // Taking macros away must never cause a syntax error in a text that has none.
    if (asGiven && !asGiven.rootNode.hasError) return read({ root: asGiven.rootNode, text: given, query });
    return tree && read({ root: tree.rootNode, text, query });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  } finally {
    tree?.delete();
    asGiven?.delete();
  }
}

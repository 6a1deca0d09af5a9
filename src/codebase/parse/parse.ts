import type { Node } from 'web-tree-sitter';
import { grammarOf } from '../../../grammars/grammars';
import type { Outline } from '../../domain/codebase';
import { failure } from '../../domain/problem';
import type { Chunk } from '../reader';
import { codeChunks } from './code-chunks';
import { withTree } from './parser';
import { sections } from './sections';
import { flatten, readTags, type Tags } from './tags';

export interface Parsed {
  language: string | undefined;
  lines: string[];
  chunks: Chunk[];
  tags: Tags;
}

/** A file that has no grammar, or that the parser gives up on, is cut by section. */
export async function parse(path: string, text: string): Promise<Parsed> {
  const grammar = grammarOf(path);
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  const tags =
    grammar && (await withTree(grammar, text, (root, query) => readTags(grammar, path, text, root, query)));
  return {
    language: grammar?.name,
    lines,
    chunks: tags ? codeChunks(lines, tags.definitions) : sections(path, lines),
    tags: tags ?? { definitions: [], mentions: [], imports: [] },
  };
}

export async function outline(path: string, text: string): Promise<Outline> {
  const grammar = grammarOf(path);
  if (!grammar) return { definitions: [], errorLines: [] };
  const found = await withTree(grammar, text, (root, query) => ({
    language: grammar.name,
    definitions: flatten(readTags(grammar, path, text, root, query).definitions),
    errorLines: errorLines(root),
  }));
  if (!found) throw failure(`${path} takes too long to parse. Check that it holds ${grammar.name} code.`);
  return found;
}

function errorLines(root: Node): number[] {
  const lines = new Set<number>();
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.children.filter((child) => child.hasError || child.isMissing);
    // With no faulty child, the fault is the node's own: it may lack a token that the tree hides.
    if (node.isError || faulty.length === 0) lines.add(node.startPosition.row + 1);
    for (const child of faulty) pending.push(child);
  }
  return [...lines].sort((a, b) => a - b);
}

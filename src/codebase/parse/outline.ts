import type { Node } from 'web-tree-sitter';
import { codeOf } from '../../../grammars/embedded';
import type { Outline } from '../../domain/codebase';
import { failure } from '../../domain/problem';
import { MOST_SECONDS, withTree } from './parser';
import { flatten, readTags } from './tags';

export async function outline(path: string, text: string): Promise<Outline> {
  const { grammar, code = text } = codeOf(path, text) ?? {};
  if (!grammar) return { definitions: [], errorLines: [] };
  const found = await withTree(grammar, code, (syntax) => ({
    language: grammar.name,
    definitions: flatten(readTags(grammar, path, syntax).definitions),
    errorLines: errorLines(syntax.root),
  }));
  if (!found)
    throw failure(
      `${path} is too tangled to parse: it nests thousands of levels deep, or its syntax errors take over ${MOST_SECONDS} seconds of processor time. Check that it holds ${grammar.name} code.`,
    );
  return found;
}

function errorLines(root: Node): number[] {
  const lines = new Set<number>();
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.children.filter((child) => child.hasError || child.isMissing);
    // With no faulty child, the error is the node's own: it may lack a token that the tree hides.
    if (node.isError || faulty.length === 0) lines.add(node.startPosition.row + 1);
    for (const child of faulty) pending.push(child);
  }
  return [...lines].sort((a, b) => a - b);
}

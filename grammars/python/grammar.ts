import type { Node } from 'web-tree-sitter';
import type { Grammar, Import } from '../grammar';
import query from './tags.scm';

// The statement is simple enough to read as text, which is several times faster than visiting its nodes.
function imports(node: Node, path: string): Import[] {
  const text = node.text.replace(/#.*|[\\()]/g, ' ').replace(/\s+/g, ' ');
  const [, from, list = ''] = /^(?:from ?([^ ]+?) ?)?\bimport\b(.*)/.exec(text) ?? [];
  const reexport = /(^|\/)__init__\.pyi?$/.test(path) || undefined;
  return list.split(',').flatMap((item): Import[] => {
    const [name, , local = name] = item.trim().split(' ');
    if (!name) return [];
    if (!from) return [{ module: name, local }];
    return [{ module: from, name, local: name === '*' ? undefined : local, reexport }];
  });
}

export const python: Grammar = { name: 'python', extensions: ['.py', '.pyi'], query, imports };

import type { Node } from 'web-tree-sitter';
import { fieldText, type Grammar, type Import } from '../grammar';
import query from './tags.scm';

function imports(node: Node): Import[] {
  if (node.type === 'package_clause') return [{ module: '.', name: '*', implicit: true }];
  const module = (fieldText(node, 'path') ?? '').slice(1, -1);
  const local =
    fieldText(node, 'name') ??
    module
      .replace(/\/v\d+$/, '')
      .split('/')
      .at(-1);
  return [local === '.' ? { module, name: '*' } : { module, local }];
}

export const go: Grammar = { name: 'go', extensions: ['.go'], query, imports };

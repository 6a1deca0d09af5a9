import type { Node } from 'web-tree-sitter';
import type { Grammar, Import } from '../grammar';
import query from './shared.scm';

export const imports = (node: Node): Import[] => [{ module: node.text.slice(1, -1), name: '*' }];

export const c: Grammar = { name: 'c', extensions: ['.c'], query, imports };

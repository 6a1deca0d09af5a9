import type { Node } from 'web-tree-sitter';
import type { Grammar, Import } from '../grammar';
import query from './shared.scm';

export const imports = (node: Node): Import[] => [{ module: node.text.slice(1, -1), name: '*' }];

/** A line such as `LIB_BEGIN_NAMESPACE` would be read as the return type of all that follows it. */
export const withoutMacros = (text: string) => text.replace(/^(?=\w*(?:BEGIN|END))[A-Z_]+$/gm, '');

export const c: Grammar = { name: 'c', extensions: ['.c'], query, withoutMacros, imports };

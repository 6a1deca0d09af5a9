import type { Node } from 'web-tree-sitter';
import type { Grammar, Import } from '../grammar';
import query from './tags.scm';

function imports(node: Node): Import[] {
  const module = node.namedChildren.find(({ type }) => type.endsWith('identifier'))?.text ?? '';
  // A file sees all of its own package, which may span source roots.
  if (node.type === 'package_declaration') return [{ module, name: '*', implicit: true }];
  if (node.lastNamedChild?.type === 'asterisk') return [{ module, name: '*' }];
  const name = module.slice(module.lastIndexOf('.') + 1);
  return [{ module, name, local: name }];
}

export const java: Grammar = { name: 'java', extensions: ['.java'], query, imports };

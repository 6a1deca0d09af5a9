import type { Node } from 'web-tree-sitter';
import { fieldText, type Grammar, type Import } from '../grammar';
import query from './tags.scm';

function imports(node: Node): Import[] {
  if (node.type === 'mod_item') {
    const name = fieldText(node, 'name') ?? '';
    return [{ module: `self::${name}`, local: name }];
  }
  const tree = node.childForFieldName('argument');
  const reexport = node.firstChild?.type === 'visibility_modifier' || undefined;
  // In a module written inline, `super` is the file itself.
  const inline = node.parent?.parent?.type === 'mod_item';
  return (tree ? used(tree, []) : []).map((found) => ({
    ...found,
    module: inline ? found.module.replace(/^super\b/, 'self') : found.module,
    reexport,
  }));
}

function used(node: Node, prefix: string[]): Import[] {
  const joined = (text?: string) => [...prefix, ...(text?.split('::').filter(Boolean) ?? [])];
  switch (node.type) {
    case 'use_list':
      return node.namedChildren.filter((item) => !item.isExtra).flatMap((item) => used(item, prefix));
    case 'scoped_use_list': {
      const list = node.childForFieldName('list');
      return list ? used(list, joined(fieldText(node, 'path'))) : [];
    }
    case 'use_as_clause':
      return [ofPath(joined(fieldText(node, 'path')), fieldText(node, 'alias'))];
    default:
      return [ofPath(joined(node.text))];
  }
}

function ofPath(written: string[], alias?: string): Import {
  const path = written.at(-1) === 'self' ? written.slice(0, -1) : written;
  const name = path.at(-1) ?? '';
  if (path.length <= 1) return { module: name, local: alias ?? name };
  return { module: path.slice(0, -1).join('::'), name, local: name === '*' ? undefined : (alias ?? name) };
}

// Many macros only wrap ordinary items, which the grammar reads in an `extern` block but not in a macro.
// The text keeps its length, so that a mutant can be placed by its offsets.
const withoutMacros = (text: string) =>
  text.replace(
    /^( *)(\w{5,}!) \{$/gm,
    (_, indentation: string, name: string) => `${indentation}${'extern'.padEnd(name.length)} {`,
  );

export const rust: Grammar = { name: 'rust', extensions: ['.rs'], query, withoutMacros, imports };

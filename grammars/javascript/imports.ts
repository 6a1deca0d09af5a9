import type { Node } from 'web-tree-sitter';
import { fieldText, type Import } from '../grammar';

const unquoted = (text: string) => text.slice(1, -1);

/** Reads `import`, `export … from`, `require()` and `import()`. */
export function imports(node: Node, path: string): Import[] {
  if (node.type === 'call_expression') return loaded(node);
  // `export { a as b }`, `export default a` and `module.exports = a` give a name of the file's own another.
  const itself = `./${path.slice(path.lastIndexOf('/') + 1)}`;
  if (node.type === 'assignment_expression')
    return [{ module: itself, name: fieldText(node, 'right'), local: 'default' }];
  const source = node.childForFieldName('source') ?? node.firstNamedChild?.childForFieldName('source');
  if (node.type === 'export_statement') {
    if (source) return exported(node, unquoted(source.text));
    const value = node.childForFieldName('value') ?? node.childForFieldName('declaration');
    if (value) return [{ module: itself, name: fieldText(value, 'name') ?? value.text, local: 'default' }];
    return exported(node, itself).filter(({ name, local }) => name !== local);
  }
  if (!source) return [];
  const module = unquoted(source.text);
  const clause = node.namedChildren.find(({ type }) => type.endsWith('_clause'));
  const found = (clause?.namedChildren ?? []).flatMap((part): Import[] => {
    if (part.type === 'named_imports') return specifiers(part, module);
    if (part.type === 'namespace_import') return [{ module, local: part.firstNamedChild?.text }];
    return part.type === 'identifier' ? [{ module, name: 'default', local: part.text }] : [];
  });
  return found.length > 0 ? found : [{ module }];
}

function exported(node: Node, module: string): Import[] {
  const clause = node.namedChildren.find(({ type }) => type.includes('export'));
  if (!clause) return [{ module, name: '*', reexport: true }];
  if (clause.type === 'namespace_export') return [{ module, local: clause.lastChild?.text, reexport: true }];
  return specifiers(clause, module).map((found) => ({ ...found, reexport: true }));
}

function specifiers(list: Node, module: string): Import[] {
  return list.namedChildren.flatMap((specifier) => {
    const name = fieldText(specifier, 'name');
    return name ? [{ module, name, local: fieldText(specifier, 'alias') ?? name }] : [];
  });
}

function loaded(call: Node): Import[] {
  const module = unquoted(call.childForFieldName('arguments')?.firstNamedChild?.text ?? '');
  const parent = call.parent;
  if (parent?.type === 'assignment_expression' && fieldText(parent, 'left') === 'module.exports') {
    return [{ module, name: '*', reexport: true }];
  }
  const target = parent?.type === 'variable_declarator' ? parent.childForFieldName('name') : undefined;
  if (target?.type !== 'object_pattern') return [{ module, local: target?.text }];
  return target.namedChildren.map((part) => ({
    module,
    name: fieldText(part, 'key') ?? part.text,
    local: fieldText(part, 'value') ?? part.text,
  }));
}

import { posix } from 'node:path';
import type { CallExample } from './find';
import { freeName, homeOf, withImport, type ExampleTarget, type TestFile } from './subject';

const IMPORTS = /^(?:from [\w.]+ import \([^)]*\)|(?:import|from [\w.]+ import) (?:.*\\\n)*).*/gm;
const FIRST_TEST = /^(?:def |class |async |@)/m;

function moduleOf({ path: file, suiteFolder, paths }: ExampleTarget): string | undefined {
  const isPackage = (folder: string) => paths.has(posix.join(folder, '__init__.py'));
  let top = posix.dirname(file);
  while (top !== '.' && isPackage(top)) top = posix.dirname(top);
  // Outside a package, folders count as namespaces, except the usual folders for sources.
  const named = posix.relative(`/${isPackage(posix.dirname(file)) ? top : suiteFolder}`, `/${file}`);
  const names = (isPackage(posix.dirname(file)) ? named : named.replace(/^(?:src|lib)\//, ''))
    .replace(/(?:\/__init__)?\.py$/, '')
    .split('/');
  return names.every((name) => /^[A-Za-z_]\w*$/.test(name)) ? names.join('.') : undefined;
}

function condition({ call, expected, decimals }: CallExample): string {
  if (decimals !== undefined) return `abs(${call} - ${expected}) < 0.${'0'.repeat(decimals)}5`;
  return `${call} ${/^(?:True|False|None)$/.test(expected) ? 'is' : '=='} ${expected}`;
}

function testIn(text: string, { name, examples }: ExampleTarget): string {
  const indent = /^([ \t]+)(?:assert|def) /m.exec(text)?.[1] ?? '    ';
  const title = freeName(
    (number) => `test_${name}_reported_case${number}`,
    (wanted) => text.includes(`${wanted}(`),
  );
  const base = /^class \w+\(((?:unittest\.)?TestCase)\)/m.exec(text)?.[1];
  if (!base)
    return [`def ${title}():`, ...examples.map((one) => `${indent}assert ${condition(one)}`)].join('\n');
  const assertion = (one: CallExample) =>
    one.decimals === undefined
      ? `assertEqual(${one.call}, ${one.expected})`
      : `assertTrue(${condition(one)})`;
  return [
    `class ${title.replace(/(?:^|_+)(\w)/g, (_, letter: string) => letter.toUpperCase())}(${base}):`,
    `${indent}def ${title}(self):`,
    ...examples.map((one) => `${indent}${indent}self.${assertion(one)}`),
  ].join('\n');
}

export function pythonTest(subject: ExampleTarget, related: TestFile | undefined): TestFile | undefined {
  const module = moduleOf(subject);
  if (!module) return undefined;
  const importLine = `from ${module} import ${subject.name}`;
  if (related) {
    const imported = (related.text.match(IMPORTS) ?? []).some((line) =>
      line
        .replace(/^from \S+|^import .*|\w+ as /gs, '')
        .split(/\W+/)
        .includes(subject.name),
    );
    const text = imported ? related.text : withImport(related.text, importLine, IMPORTS, FIRST_TEST);
    return { path: related.path, text: `${text.trimEnd()}\n\n\n${testIn(text, subject)}\n` };
  }
  const folder = homeOf(subject.tests) ?? posix.join(subject.suiteFolder, 'tests');
  const stem = module.split('.').at(-1) ?? '';
  const suffixed = subject.tests.length > 0 && subject.tests.every((test) => test.endsWith('_test.py'));
  // Outside packages, pytest cannot load two test files of one name.
  const names = new Set(subject.tests.map((test) => posix.basename(test)));
  const name = freeName(
    (number) => (suffixed ? `${stem}${number}_test.py` : `test_${stem}${number}.py`),
    (wanted) => names.has(wanted),
  );
  return { path: posix.join(folder, name), text: `${importLine}\n\n\n${testIn('', subject)}\n` };
}

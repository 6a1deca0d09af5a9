import { posix } from 'node:path';
import type { CallExample } from './find';
import { freeName, homeOf, withImport, type ExampleTarget, type TestFile } from './subject';

const IMPORTS = /^(?:import\b[^'"]*['"].*|(?:const|let|var) [^=]*= require\(.*)/gm;
const FIRST_TEST = /^[ \t]*(?:describe|suite|it|test)[.(]/m;
const TEST_SUFFIX = /[._-](?:test|spec)(?=\.\w+$)/;
const wordsOf = (text: string): string[] => text.split(/[^\w$]+/);

type Library = 'expect' | 'chai' | 'assert';

function assertion(library: Library, { call, expected, decimals }: CallExample): string {
  if (decimals === undefined) {
    if (library === 'assert') return `assert.deepStrictEqual(${call}, ${expected})`;
    return `expect(${call}).${library === 'chai' ? 'to.deep.equal' : 'toEqual'}(${expected})`;
  }
  const margin = `0.${'0'.repeat(decimals)}5`;
  if (library === 'assert') return `assert.ok(Math.abs(${call} - ${expected}) < ${margin})`;
  return library === 'chai'
    ? `expect(${call}).to.be.closeTo(${expected}, ${margin})`
    : `expect(${call}).toBeCloseTo(${expected}, ${decimals})`;
}

/** What an import of the function binds; undefined if the module keeps it to itself. */
function bindingOf({ name, source }: ExampleTarget): string | undefined {
  const exported = (pattern: RegExp) =>
    [...source.matchAll(pattern)].some(([, names]) => wordsOf(names ?? '').includes(name));
  if (exported(/^(?:export default|module\.exports =) (?:async )?(?:function\*? )?([\w$]+)/gm)) return name;
  const named =
    exported(/^export (?:async )?(?:function\*?|const|let|var) ([\w$]+)/gm) ||
    exported(/^(?:export|module\.exports =) \{([^}]*)/gm) ||
    exported(/^(?:module\.)?exports\.([\w$]+)/gm);
  return named ? `{ ${name} }` : undefined;
}

/** Node needs the file's ending; TypeScript projects leave it out, or write `.js`. */
function specifierOf(subject: ExampleTarget, from: string, sample: string): string {
  const target = posix.relative(`/${posix.dirname(from)}`, `/${subject.path}`).replace(/^(?!\.\.\/)/, './');
  const ending = posix.extname(target);
  const other = /(?:from |require\()['"](\.\.?\/[^'"]*)/.exec(sample)?.[1];
  const bare = target.slice(0, -ending.length);
  if (other !== undefined) {
    if (!/\.[cm]?[jt]sx?$/.test(other)) return bare;
    return other.endsWith('js') ? bare + ending.replace(/tsx?$/, 'js') : target;
  }
  return ending.includes('ts') && subject.runner !== 'node:test' ? bare : target;
}

function styleOf(sample: string) {
  const quote = /(?:from |require\(|\b(?:it|test)\()(['"])/.exec(sample)?.[1] ?? "'";
  const end = /[;]$/m.test(sample) || sample.trim() === '' ? ';' : '';
  const required = !/^(?:import|export)\b/m.test(sample);
  const indent = /^([ \t]+)[^\s*]/m.exec(sample)?.[1] ?? '  ';
  const quoted = (text: string) => quote + text.replace(/['"\\]/g, '\\$&') + quote;
  return {
    load: (binding: string, from: string) =>
      (required ? `const ${binding} = require(${quoted(from)})` : `import ${binding} from ${quoted(from)}`) +
      end,
    test: (word: string, title: string, lines: string[]) =>
      [`${word}(${quoted(title)}, () => {`, ...lines.map((line) => indent + line + end), `})${end}`].join(
        '\n',
      ),
  };
}

function testIn(sample: string, word: string, library: Library, { name, examples }: ExampleTarget): string {
  const title = freeName(
    (number) => `${name} handles the reported case ${number}`.trim(),
    (wanted) => sample.includes(wanted),
  );
  const lines = examples.map((example) => assertion(library, example));
  return styleOf(sample).test(word, title, lines);
}

function appended(subject: ExampleTarget, binding: string, file: TestFile): TestFile | undefined {
  const word = /^[ \t]*(it|test)\(/m.exec(file.text)?.[1];
  const expects = /\bexpect\(/.test(file.text);
  if (!word || !(expects || /\bassert\./.test(file.text))) return undefined;
  const library = expects ? (/\)\.to\./.test(file.text) ? 'chai' : 'expect') : 'assert';
  const imported = (file.text.match(IMPORTS) ?? []).some((line) =>
    wordsOf(line.replace(/['"].*/, '')).includes(subject.name),
  );
  const line = styleOf(file.text).load(binding, specifierOf(subject, file.path, file.text));
  const text = imported ? file.text : withImport(file.text, line, IMPORTS, FIRST_TEST);
  return { path: file.path, text: `${text.trimEnd()}\n\n${testIn(text, word, library, subject)}\n` };
}

function newPath({ path: file, tests, paths, suiteFolder }: ExampleTarget): string {
  const besideSources = tests.some(
    (test) => TEST_SUFFIX.test(test) && paths.has(test.replace(TEST_SUFFIX, '')),
  );
  const folder = besideSources ? posix.dirname(file) : (homeOf(tests) ?? posix.join(suiteFolder, 'test'));
  const suffix = tests.map((test) => TEST_SUFFIX.exec(test)?.[0]).find(Boolean) ?? '.test';
  return freeName(
    (number) =>
      posix.join(folder, posix.basename(file, posix.extname(file)) + number + suffix + posix.extname(file)),
    (wanted) => paths.has(wanted),
  );
}

function created(subject: ExampleTarget, binding: string): TestFile {
  const { runner, source } = subject;
  const file = newPath(subject);
  const { load } = styleOf(source);
  const library = runner === 'vitest' || runner === 'jest' ? 'expect' : 'assert';
  const imports = [
    library === 'assert' && load('assert', 'node:assert/strict'),
    runner === 'node:test' && load('{ test }', 'node:test'),
    // Vitest cannot be required.
    runner === 'vitest' && styleOf(`import\n${source}`).load('{ expect, test }', 'vitest'),
    load(binding, specifierOf(subject, file, source)),
  ];
  const test = testIn(source, runner === 'mocha' ? 'it' : 'test', library, subject);
  return { path: file, text: `${imports.filter(Boolean).join('\n')}\n\n${test}\n` };
}

export function javascriptTest(subject: ExampleTarget, related: TestFile | undefined): TestFile | undefined {
  const binding = bindingOf(subject);
  if (!binding) return undefined;
  return (related && appended(subject, binding, related)) ?? created(subject, binding);
}

import { isBlank } from '../domain/hunks/hunk';
import type { FileDraft } from './draft';

const IMPORT =
  /^(import[ ({"']|from \S+ import |#\s*include\b|(pub )?use [\w\\{]|using [\w. =]+;|require(_relative|_once)?[ (]['"]|(const|let|var) [\w{}, :$]+= require\()/;
const PREAMBLE =
  /^(#!|<\?php|package |namespace .*;|declare\(|['"]use \w+['"]|#\s*pragma|#ifndef|#define \w+$|\/\/|# |\/\*| \*)/;
const LONGEST_IMPORT = 200;

export interface Import {
  start: number;
  end: number;
  text: string;
}

/** The import statements at the left margin, each with its lines `[start, end)`. */
export function importsOf(lines: readonly string[]): Import[] {
  const found: Import[] = [];
  for (let start = 0; start < lines.length; start++) {
    if (!IMPORT.test(lines[start] ?? '')) continue;
    let end = start;
    let open = 0;
    do {
      const line = lines[end++] ?? '';
      open += line.split(/[({]/).length - line.split(/[)}]/).length;
    } while (open > 0 && end < Math.min(lines.length, start + LONGEST_IMPORT));
    found.push({ start, end, text: lines.slice(start, end).join('\n') });
    start = end - 1;
  }
  return found;
}

const wordsOf = (text: string): string[] => text.match(/[\w$*]+/g) ?? [];

/** The module that a statement takes a list of names from, and where in its text that list stands. */
function nameList(text: string) {
  const python = /^from (\S+) import \(?([^()#*]+)\)?$/d.exec(text.trimEnd());
  const braces = /^([^{}]*)\{([^{}/]*)\}([^{}]*)$/d.exec(text);
  const [start, end] = (python ?? braces)?.indices?.[2] ?? [];
  if (start === undefined || end === undefined) return undefined;
  const list = text.slice(start, end);
  return {
    module: python?.[1] ?? `${braces?.[1] ?? ''}${braces?.[3] ?? ''}`.replace(/['";\s]/g, ''),
    names: list
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean),
    list,
    end: start + list.replace(/,\s*$/, '').trimEnd().length,
  };
}

/** The first line below a file's licence, docstring and package line. */
function belowPreamble(lines: string[]): number {
  let inDocstring = false;
  let below = 0;
  for (const [index, line] of lines.entries()) {
    const quotes = line.split(/"""|'''/).length - 1;
    if (!inDocstring && !isBlank(line) && !PREAMBLE.test(line) && !/^r?("""|''')/.test(line)) break;
    if (quotes % 2 === 1) inDocstring = !inDocstring;
    // A comment with code right under it belongs to that code.
    const isComment = /^(\/\/|# |\/\*| \*)/.test(line);
    if (!isBlank(line) && !inDocstring && (!isComment || isBlank(lines[index + 1] ?? ''))) below = index + 1;
  }
  return below;
}

function addImport(draft: FileDraft, text: string) {
  const { lines } = draft;
  const existing = importsOf(lines);
  const bare = (statement: string) => statement.replace(/['";\s]/g, '');
  if (existing.some((other) => bare(other.text) === bare(text))) return;

  const wanted = nameList(text);
  const sameModule = existing.filter((other) => wanted && nameList(other.text)?.module === wanted.module);
  const [sibling] = sameModule;
  const list = sibling && nameList(sibling.text);
  if (wanted && sibling && list) {
    const present = sameModule.flatMap((other) => nameList(other.text)?.names ?? []);
    const gap = /\n\s*/.exec(list.list)?.[0] ?? ' ';
    const more = wanted.names.filter((name) => !present.includes(name)).map((name) => `,${gap}${name}`);
    const merged = sibling.text.slice(0, list.end) + more.join('') + sibling.text.slice(list.end);
    draft.splice(sibling.start, sibling.end, merged.split('\n'));
    return;
  }

  const goGroup = existing.find((other) => other.text.startsWith('import (\n'));
  if (goGroup) {
    const entry = text.replace(/^import /, '');
    if (!goGroup.text.includes(entry)) draft.splice(goGroup.end - 1, goGroup.end - 1, [`\t${entry}`]);
    return;
  }
  // `import a from 'x'` beside `import a, { b } from 'x'` would declare `a` twice.
  const covers = (other: Import) => wordsOf(text).every((word) => wordsOf(other.text).includes(word));
  if (/['"]/.test(text) && existing.some(covers)) return;

  // Only the imports at the head of the file count: one further down may stand in a string or under a condition.
  const last = existing.find((other, index) => (existing[index + 1]?.start ?? Infinity) > other.end + 3);
  if (last) {
    draft.splice(last.end, last.end, text.split('\n'));
    return;
  }
  const at = belowPreamble(lines);
  draft.splice(at, at, [
    ...(at > 0 ? [''] : []),
    ...text.split('\n'),
    ...(isBlank(lines[at] ?? '') ? [] : ['']),
  ]);
}

/** Adds what these statements import and the file does not. No import is ever removed. */
export function addImports(draft: FileDraft, imports: Import[]) {
  for (const { text } of imports) {
    const statements = text.startsWith('import (\n')
      ? text
          .split('\n')
          .slice(1, -1)
          .filter((line) => !isBlank(line))
          .map((line) => `import ${line.trim()}`)
      : [text];
    for (const statement of statements) addImport(draft, statement);
  }
}

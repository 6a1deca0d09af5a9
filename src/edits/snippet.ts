import type { Definition } from '../domain/codebase';
import type { Outliner } from './syntax';

/** Lines of code with their definitions. Here a definition's lines are `[start, end)`, from 0. */
export interface Snippet {
  lines: string[];
  definitions: Definition[];
  /** Some line does not parse. */
  broken: boolean;
  hasGrammar: boolean;
}

export async function outlineLines(path: string, lines: string[], outline: Outliner): Promise<Snippet> {
  const { definitions, errorLines, language } = await outline(path, `${lines.join('\n')}\n`);
  return {
    lines,
    definitions: definitions.map((definition) => ({ ...definition, start: definition.start - 1 })),
    broken: errorLines.length > 0,
    hasGrammar: language !== undefined,
  };
}

export const functionsOf = ({ definitions }: Snippet) =>
  definitions.filter(({ kind }) => kind === 'function');

export const contains = (outer: Definition, inner: Definition) =>
  outer !== inner &&
  outer.start <= inner.start &&
  inner.end <= outer.end &&
  outer.end - outer.start > inner.end - inner.start;

const WRAPPER = 'FixwrightWrapper';

/** Reads a block of a reply. A method without its class, or PHP without its tag, parses only once wrapped. */
export async function readSnippet(path: string, lines: string[], outline: Outliner): Promise<Snippet> {
  const tag = /\.php$/i.test(path) && !lines.some((line) => line.includes('<?php')) ? '<?php ' : '';
  const wrapped = async (opening: string, closing: string): Promise<Snippet> => {
    const snippet = await outlineLines(path, [opening, ...lines, closing], outline);
    const definitions = snippet.definitions
      .filter(({ start, end }) => start > 0 && end <= lines.length + 1)
      .map((definition) => ({
        ...definition,
        qualifiedName: definition.qualifiedName.replace(`${WRAPPER}.`, ''),
        start: definition.start - 1,
        end: definition.end - 1,
      }));
    return { ...snippet, lines, definitions };
  };
  const plain = await wrapped(tag, '');
  if (!plain.hasGrammar || (!plain.broken && plain.definitions.length > 0)) return plain;
  const inClass = await wrapped(`${tag}class ${WRAPPER} {`, '}');
  const covered = ({ definitions }: Snippet) =>
    definitions.reduce((sum, { start, end }) => sum + end - start, 0);
  // In a class, a call followed by a block would pass for a method; only a broken reading is given up for that.
  return plain.broken && covered(inClass) > covered(plain) ? inClass : plain;
}

/** The lines of a snippet that no definition covers, by index. */
export function looseRows({ lines }: Snippet, covered: readonly { start: number; end: number }[]): number[] {
  const taken = new Array<boolean>(lines.length).fill(false);
  for (const { start, end } of covered) taken.fill(true, start, end);
  return lines.flatMap((line, row) => (taken[row] || line.trim() === '' ? [] : [row]));
}

export const isComment = (line: string) => /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$)|\.\.\.$|…)/.test(line);

/** Where the comment that stands right above line `row` starts. */
export function commentStart(lines: string[], row: number): number {
  let start = row;
  while (start > 0 && isComment(lines[start - 1] ?? '')) start--;
  return start;
}

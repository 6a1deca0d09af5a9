import type { Chunk } from '../reader';
import { slices } from './slices';
import type { Tag } from './tags';

const WHOLE_FUNCTION_LINES = 100;
const LONGEST_SUMMARY = 160;
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?![a-z[]))/;

/** One chunk for each function, and others for all that lies between. */
export function codeChunks(lines: string[], definitions: Tag[]): Chunk[] {
  const chunks: Chunk[] = [];

  function cut(owner: Tag | undefined, children: Tag[], start: number, end: number): void {
    const about = owner && describe(lines, owner, start);
    const add = (piece: { start: number; end: number }) =>
      chunks.push({ ...piece, ...(about ?? { ...BETWEEN, wholeStart: piece.start, wholeEnd: piece.end }) });
    if (owner?.kind === 'function' && owner.end - owner.start < WHOLE_FUNCTION_LINES) {
      add({ start, end });
      return;
    }
    let next = start;
    for (const child of children) {
      // One that shares a line with its neighbour or its owner's head cannot have a chunk of its own.
      const sharesLine = child.start < next || child.end > end || child.start <= (owner?.head ?? 0);
      if (sharesLine || (child.kind === 'other' && child.end - child.start < 2)) continue;
      let first = child.start;
      while (first > next && COMMENT.test(lines[first - 2] ?? '')) first--;
      slices(lines, next, first - 1).forEach(add);
      cut(child, child.children, first, child.end);
      next = child.end + 1;
    }
    // A closing brace alone is not worth a chunk.
    const previous = chunks.at(-1);
    const rest = slices(lines, next, end);
    const closes = owner && next > start && /^(?:[\s})\];,]|end)*$/.test(lines.slice(next - 1, end).join(''));
    if (closes && previous) previous.end = rest.at(-1)?.end ?? previous.end;
    else rest.forEach(add);
  }

  cut(undefined, definitions, 1, lines.length);
  return chunks;
}

const BETWEEN = { kind: 'module', name: '', qualifiedName: '', signature: '', doc: '' } as const;

function describe(lines: string[], tag: Tag, commentStart: number): Omit<Chunk, 'start' | 'end'> {
  const { kind, name, qualifiedName, start, end, head } = tag;
  let signature = (lines[head - 1] ?? '').trim().slice(0, LONGEST_SUMMARY);
  let last = head;
  for (; last < end && last < head + 12 && isOpen(signature); last++) {
    signature += ` ${(lines[last] ?? '').trim().slice(0, LONGEST_SUMMARY)}`;
  }
  const hasDocstring = last < end && /^\s*[ru]?(?:"""|''')/.test(lines[last] ?? '');
  const documentation = hasDocstring ? lines.slice(last, last + 2) : lines.slice(commentStart - 1, start - 1);
  return {
    kind,
    name,
    qualifiedName,
    signature: signature.slice(0, LONGEST_SUMMARY),
    doc: firstWords(documentation),
    wholeStart: start,
    wholeEnd: end,
  };
}

const isOpen = (head: string) => !head.endsWith('{') && head.split('(').length > head.split(')').length;

function firstWords(documentation: string[]): string {
  for (const line of documentation) {
    const words = line
      .trim()
      .slice(0, LONGEST_SUMMARY)
      .replace(/^(?:[ru]?"""|[ru]?'''|[/*#!]+)|(?:"""|'''|\*\/)$|<\/?summary>/g, '')
      .trim();
    if (/\p{L}/u.test(words)) return words;
  }
  return '';
}

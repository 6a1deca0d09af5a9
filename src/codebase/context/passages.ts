import type { Chunk, IndexedChunk } from '../reader';
import type { TextLines } from './texts';

/** Lines that go into the context together or not at all: a function, or a slice of something longer. */
export interface Passage {
  start: number;
  end: number;
  chunk: Chunk | IndexedChunk;
  text: string;
}

const WHOLE_FUNCTION_LINES = 60;
const SLICE_LINES = 25;

/** Covers every line of a file, so that neighbours join without a gap. */
export function passagesOf(chunks: readonly Chunk[], lines: TextLines): Passage[] {
  return chunks.flatMap((chunk, index) => {
    const start = index === 0 ? 1 : chunk.start;
    const end = (chunks[index + 1]?.start ?? lines.length + 1) - 1;
    const isWhole = chunk.kind === 'function' && chunk.wholeEnd - chunk.wholeStart < WHOLE_FUNCTION_LINES;
    const count = isWhole ? 1 : Math.max(1, Math.round((end - start + 1) / SLICE_LINES));
    const cuts = Array.from({ length: count }, (_, slice) =>
      slice === 0 ? start : nearestBreak(lines, start + Math.round(((end - start + 1) * slice) / count)),
    );
    return cuts.map((from, slice) => {
      const to = (cuts[slice + 1] ?? end + 1) - 1;
      return { start: from, end: to, chunk, text: lines.slice(from - 1, to).join('\n') };
    });
  });
}

/** A line close by that follows a blank one. */
function nearestBreak(lines: TextLines, line: number): number {
  const offset = [0, -1, 1, -2, 2, -3, 3, -4, 4].find((shift) => !lines[line + shift - 2]?.trim());
  return line + (offset ?? 0);
}

const SLICE_LINES = 60;

export const isBlank = (line: string | undefined) => !line || !/\S/.test(line);

/** Lines `start` to `end` in pieces of readable length, cut at blank lines where there are any, and trimmed. */
export function slices(lines: string[], start: number, end: number): { start: number; end: number }[] {
  const pieces = [];
  let from = start;
  while (from <= end) {
    if (isBlank(lines[from - 1])) {
      from++;
      continue;
    }
    // A short remainder stays with the piece before it.
    const to = end - from < SLICE_LINES * 1.25 ? end : cutBefore(lines, from + SLICE_LINES - 1);
    let last = to;
    while (isBlank(lines[last - 1])) last--;
    pieces.push({ start: from, end: last });
    from = to + 1;
  }
  return pieces;
}

function cutBefore(lines: string[], limit: number): number {
  for (let line = limit; line > limit - SLICE_LINES / 3; line--) if (isBlank(lines[line])) return line;
  return limit;
}

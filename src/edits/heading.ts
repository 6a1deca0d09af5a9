/** The file that a line of a reply refers to. It is `certain` on a line of its own, and a hint in a sentence. */
export interface Heading {
  path: string;
  certain: boolean;
}

const LONGEST_HEADING = 400;
const LOOKS_LIKE_PATH =
  /^(?!\w+:\/\/)[^\s=;,{}<>"'`]*([/\\][^\s=;,{}<>"'`]+|\.[A-Za-z][\w-]*)$|^[A-Z][a-z]+file$/;

/** The path on a line that contains nothing else, however it is formatted: `### File: **a.js** (lines 3-9):`. */
export function pathOnLine(line: string, known: readonly string[]): string | undefined {
  if (line.length > LONGEST_HEADING) return undefined;
  const path = line
    .replace(/[`*"']/g, '')
    .trim()
    .replace(/^(#+|-|\d+\.)\s+/, '')
    .replace(/^((new|updated|create|update) )?(file(name)?|path)(:\s*|\s+)|^(create|update):?\s+/i, '')
    .replace(/:$/, '')
    .replace(/( \([\w ,-]+\)|,? lines? [\d-]+|:\d[\d-]*)$/, '');
  if (known.includes(line.trim())) return line.trim();
  return known.includes(path) || LOOKS_LIKE_PATH.test(path) ? path : undefined;
}

export function headingOf(line: string, known: readonly string[]): Heading | undefined {
  const alone = pathOnLine(line, known);
  if (alone !== undefined) return { path: alone, certain: true };
  const words = line.split(/[\s`*"',:;]+/).map((word) => word.replace(/\.$/, ''));
  const created = /\b(create|new file)\b/i.test(line) ? /`([^`]+)`\**:\s*$/.exec(line)?.[1] : undefined;
  if (created !== undefined && /\bfile\b|\bcreate \**`/i.test(line) && LOOKS_LIKE_PATH.test(created)) {
    return { path: created, certain: true };
  }
  const [mentioned, ...others] = known.filter((path) => words.includes(path));
  return mentioned !== undefined && others.length === 0 ? { path: mentioned, certain: false } : undefined;
}

/** The path in a fence's info string: `js src/a.js`, `js:src/a.js` or `js title="src/a.js"`. */
export function pathInInfo(info: string, known: readonly string[]): string | undefined {
  return pathOnLine(info.replace(/^[\w+#-]+[: ]\s*/, '').replace(/^\w+=/, ''), known);
}

/** The path in a comment that heads a block, such as `// src/a.js`. */
export function pathInComment(line: string, known: readonly string[]): string | undefined {
  const comment = /^(?:\/\/|#|--|<!--|\/\*) (.*?)(?: -->| \*\/)?$/.exec(line.trim())?.[1];
  if (comment === undefined) return undefined;
  const path = pathOnLine(comment, known);
  return path !== undefined && (known.includes(path) || /^(file|path)/i.test(comment)) ? path : undefined;
}

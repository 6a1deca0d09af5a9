import { draftFromText } from './issue';
import { fenced } from '../text';

const MAX_LINES = 60;
const LONGEST_LINE = 300;
/** The word stands first in a comment, in any language's syntax, perhaps with a name in brackets. */
const TODO =
  /(?:\/\/|\/\*|#|--|;;|^\s*[;%]|^\s*\*)[\s*/!#]{0,20}@?(?:TODO|FIXME)\b(?:\([^)]*\))?[\s:–—-]*(.*)/i;

/** What a TODO or FIXME comment asks for, which may be nothing; undefined if the line has none. */
export function todoIn(line: string): string | undefined {
  const [, words] = TODO.exec(line.slice(0, 2 * LONGEST_LINE)) ?? [];
  return words?.replace(/(\*\/|-->).*$/, '').trim();
}

export interface Excerpt {
  path: string;
  language: string;
  /** The number of the first line. */
  start: number;
  lines: string[];
}

/**
 * An issue about some code. It contains the place and the lines, since the file may have changed by the time it is
 * fixed.
 */
export function issueAbout(words: string, { path, language, start, lines }: Excerpt) {
  const { title, body } = draftFromText(words);
  const code = lines
    .slice(0, MAX_LINES)
    .map((line) => line.slice(0, LONGEST_LINE))
    .join('\n');
  const place = `${path}:${start}${lines.length > 1 ? `-${start + lines.length - 1}` : ''}`;
  return {
    title,
    body: [body, `At ${place}:`, fenced(code, language)].filter(Boolean).join('\n\n'),
  };
}

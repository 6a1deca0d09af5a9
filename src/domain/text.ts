/** Such as "1 file" or "1,200 files". */
export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Such as "a.js, b.js, c.js and 4 more". */
export function listed(names: readonly string[], most = 3): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** At most `most` characters, cut between words where there are any. */
export function shorten(text: string, most: number): string {
  const start = Array.from(text.slice(0, 2 * most + 2));
  if (start.length <= most) return text;
  const kept = start.slice(0, most - 1).join('');
  return `${kept.replace(/\s+\S{0,20}$/, '')}…`;
}

/** A code block whose fence no text inside can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

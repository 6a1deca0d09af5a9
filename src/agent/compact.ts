import { shorten } from '../domain/text';
import { cutMiddle, estimateTokens } from '../models/budget';
import type { Turn } from './model';

/** What the model was told, or one of its turns. */
export type HistoryEntry = { told: string; byUser?: boolean } | Turn;

const HEADING =
  '## Your work so far\nIt is shortened to fit. The files hold every change that succeeded; the code above is from before them.';

function inFull(entry: HistoryEntry): string {
  if ('told' in entry) return entry.told;
  const results = entry.uses.map(({ title, result }) => `### ${title}\n${result?.text ?? ''}`);
  return [entry.reply.trim() && `You said: ${entry.reply.trim()}`, ...results].filter(Boolean).join('\n');
}

const oneLine = (text: string, most: number) => shorten(text.trim().replace(/\s+/g, ' '), most);

/** A command's first line says only how it exited, which a pipe can hide. */
function gistOf(tool: string, text: string): string {
  const [first = '', ...others] = text.trim().split('\n');
  return [first, ...(tool === 'run' ? others.slice(-1) : [])].map((line) => oneLine(line, 100)).join(' … ');
}

function inShort(entry: HistoryEntry): string {
  if ('told' in entry) return `- You were told: ${oneLine(entry.told, 200)}`;
  const results = entry.uses.map(
    ({ title, name, result }) => `- ${title}: ${gistOf(name, result?.text ?? '')}`,
  );
  return [entry.reply.trim() && `- You said: ${oneLine(entry.reply, 400)}`, ...results]
    .filter(Boolean)
    .join('\n');
}

/** The newest texts that fit, in their order. */
function newest(texts: string[], tokens: number): string[] {
  let left = tokens;
  const tooOld = texts.findLastIndex((text) => (left -= estimateTokens(text) + 2) < 0);
  return texts.slice(tooOld + 1);
}

/**
 * A conversation's turns as plain text within `tokens`: the last ones whole, the earlier ones a line each, and
 * whatever the user said. Code writes it, since a model's summary would cost a call and could be wrong.
 */
export function compact(entries: HistoryEntry[], tokens: number): string {
  const isUsers = (entry: HistoryEntry) => 'told' in entry && entry.byUser === true;
  const said = cutMiddle(entries.filter(isUsers).map(inFull).join('\n'), Math.floor(tokens * 0.3));
  const others = entries.filter((entry) => !isUsers(entry));
  const room = tokens - estimateTokens(HEADING + said) - 10;

  const last = others.slice(-1).map((entry) => cutMiddle(inFull(entry), Math.floor(room * 0.8)));
  const earlier = others.slice(0, -1);
  const whole = newest(earlier.map(inFull), room * 0.6 - estimateTokens(last.join('')));
  const recent = [...whole, ...last].join('\n\n');
  const lines = earlier.slice(0, earlier.length - whole.length).map(inShort);
  const short = newest(lines, room - estimateTokens(recent)).join('\n');
  return [HEADING, short, recent, said].filter(Boolean).join('\n\n');
}

import { changedRanges } from '../domain/hunks/hunk';
import { MASK, redact } from '../domain/redact';

/** What each mask in `masked` hides of `real`, or `undefined` if they are different lines. */
export function secretsOf(masked: string, real: string): string[] | undefined {
  const [first = '', ...rest] = masked.split(MASK);
  if (rest.length === 0) return masked === real ? [] : undefined;
  if (!real.startsWith(first)) return undefined;
  const secrets: string[] = [];
  let position = first.length;
  for (const [index, part] of rest.entries()) {
    const found = index === rest.length - 1 ? real.length - part.length : real.indexOf(part, position + 1);
    if (found <= position || !real.startsWith(part, found)) return undefined;
    secrets.push(real.slice(position, found));
    position = found + part.length;
  }
  return secrets;
}

export const sameLine = (masked: string, real: string) =>
  masked === real || (masked.includes(MASK) && secretsOf(masked, real) !== undefined);

const masksIn = (line: string) => line.split(MASK).length - 1;

/** Puts `secrets` back in order, if there is exactly one for each mask. */
export function fillMasks(lines: string[], secrets: string[]): string[] {
  if (lines.reduce((sum, line) => sum + masksIn(line), 0) !== secrets.length) return lines;
  let next = 0;
  return lines.map((line) => line.replaceAll(MASK, () => secrets[next++] ?? MASK));
}

/** Puts back the secrets that were masked in `real` when it was shown. Other masks stay, to be refused. */
export function unmask(written: string[], real: string[]): string[] {
  if (!written.some((line) => line.includes(MASK))) return written;
  const shown = redact(real.join('\n'))
    .split('\n')
    .map((line) => line.trim());
  const secrets = shown.map((line, row) => secretsOf(line, real[row]?.trim() ?? '') ?? []);
  const runs = changedRanges(
    shown,
    written.map((line) => line.trim()),
  );
  const pieces: string[][] = [];
  let [oldRow, newRow] = [0, 0];
  const fillUpTo = (oldEnd: number, newEnd: number) => {
    pieces.push(fillMasks(written.slice(newRow, newEnd), secrets.slice(oldRow, oldEnd).flat()));
    [oldRow, newRow] = [oldEnd, newEnd];
  };
  for (const { oldStart, oldEnd, newStart, newEnd } of runs) {
    fillUpTo(oldStart, newStart);
    fillUpTo(oldEnd, newEnd);
  }
  fillUpTo(real.length, written.length);
  return pieces.flat();
}

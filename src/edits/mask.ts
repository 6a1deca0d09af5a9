import { diffArrays } from 'diff';

/** What prompts show in place of a secret. */
export const MASK = '[REDACTED]';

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

/** Gives each masked line of a rewrite the text of the real line that it repeats. Other masks stay, to be refused. */
export function unmask(written: string[], real: string[]): string[] {
  if (!written.some((line) => line.includes(MASK))) return written;
  const parts = diffArrays(real, written, {
    comparator: (left, right) => sameLine(right.trim(), left.trim()),
    oneChangePerToken: true,
    maxEditLength: 1000,
  });
  const lines = [...written];
  let realIndex = 0;
  let index = 0;
  parts?.forEach(({ added, removed }, at) => {
    const line = written[index] ?? '';
    // A mask alone fits any line, and may stand for many; it is trusted only where nothing beside it was lost.
    const unsure = line.trim() === MASK && (parts[at - 1]?.removed || parts[at + 1]?.removed);
    if (!added && !removed && !unsure) {
      lines[index] = fillMasks([line], secretsOf(line.trim(), real[realIndex]?.trim() ?? '') ?? []).join('');
    }
    if (!added) realIndex++;
    if (!removed) index++;
  });
  return lines;
}

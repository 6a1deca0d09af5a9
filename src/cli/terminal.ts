import { isatty } from 'node:tty';
import { createColors } from 'picocolors';
import { failure } from '../domain/problem';

/** Left to itself, the library also colours a pipe on Windows and in CI. */
const coloursFor = ({ fd }: { fd: number }) =>
  createColors(isatty(fd) && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
export const colours = coloursFor(process.stderr);

/** Without a terminal nothing prompts. */
export const canPrompt = () => process.stdin.isTTY && process.stderr.isTTY;

/** Throws unless the person at the terminal says yes. Without a terminal the command continues. */
export async function confirmOrCancel(question: string): Promise<void> {
  if (canPrompt() && !(await (await import('./prompts')).confirm(question)))
    throw failure('Stopped. Nothing was changed.');
}

/** Ctrl+C at a prompt. */
export const isDismissal = (error: unknown) => error instanceof Error && error.name === 'ExitPromptError';

/** Issue, repository and model text must not be able to steer the terminal. */
export const printable = (text: string) => text.replace(/(?![\n\t])\p{Cc}/gu, '');

export const lines = (rows: string[]) => rows.map((row) => `${printable(row)}\n`).join('');

const CLEAR_LINE = '\r\x1b[K';
const QUIET_MILLISECONDS = 10_000;

/** A log gets this many labels in a row at once; after that, the latest one now and then. */
const BURST = 12;

let showsProgress = false;
let inARow = 0;
let overdue: NodeJS.Timeout | undefined;
let lastProgress = { label: '', at: 0 };

/** A line that the user is typing. Output goes above it. */
export interface TypedLine {
  hide(): void;
  show(): void;
}
let typed: TypedLine | undefined;

export function setTypedLine(line: TypedLine | undefined): void {
  clearProgress();
  typed = line;
}

/** Takes the line that `progress` wrote off the screen. */
export function clearProgress(): void {
  if (showsProgress) process.stderr.write(CLEAR_LINE);
  showsProgress = false;
  clearTimeout(overdue);
}

/** A line on standard error. */
export function say(text: string, style = (plain: string) => plain): void {
  clearProgress();
  inARow = 0;
  typed?.hide();
  process.stderr.write(`${style(printable(text))}\n`);
  typed?.show();
}

function logProgress(label: string, line: string): void {
  clearTimeout(overdue);
  const wait = lastProgress.at + QUIET_MILLISECONDS - Date.now();
  const write = () => {
    process.stderr.write(`${line}\n`);
    inARow++;
    lastProgress = { label, at: Date.now() };
  };
  const isNew = label !== lastProgress.label;
  if (wait <= 0 || (isNew && inARow < BURST)) write();
  // What is still running by then gets its line after all.
  else if (isNew) overdue = setTimeout(write, wait).unref();
}

/** In a terminal, one line that the next output replaces; elsewhere, a line now and then. */
export function progress(label: string, detail?: string): void {
  if (typed) return;
  const line = printable(detail ? `${label}: ${detail}` : label).replace(/\n/g, ' ');
  if (process.stderr.isTTY) {
    // A line that wraps could not be taken back.
    process.stderr.write(CLEAR_LINE + colours.dim(line.slice(0, (process.stderr.columns || 80) - 1)));
    showsProgress = true;
  } else logProgress(label, line);
}

/** Byte for byte into a pipe, coloured on a screen. */
export function showPatch(patch: string): string {
  if (!isatty(process.stdout.fd)) return patch;
  const { bold, cyan, green, red } = coloursFor(process.stdout);
  return printable(patch).replace(
    /^(?:(diff |index |(?:---|\+\+\+) "?(?:[ab]|\/dev)\/)|(@@)|(\+)|-).*$/gm,
    (line, header, range, added) => (header ? bold : range ? cyan : added ? green : red)(line),
  );
}

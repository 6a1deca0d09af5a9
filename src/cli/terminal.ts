import { createColors } from 'picocolors';

const coloursFor = (stream: NodeJS.WriteStream) => createColors(stream.isTTY && !process.env.NO_COLOR);
export const colours = coloursFor(process.stderr);

/** Without a terminal nothing prompts. */
export const canPrompt = () => process.stdin.isTTY && process.stderr.isTTY;

/** Ctrl+C at a prompt. */
export const isDismissal = (error: unknown) => error instanceof Error && error.name === 'ExitPromptError';

/** Issue, repository and model text must not be able to steer the terminal. */
export const printable = (text: string) => text.replace(/(?![\n\t])\p{Cc}/gu, '');

export const lines = (rows: string[]) => rows.map((row) => `${printable(row)}\n`).join('');

let lineIsOpen = false;
let lastProgress = { label: '', at: 0 };

/** A line of progress, on standard error. */
export function say(text: string, style = (plain: string) => plain): void {
  process.stderr.write(`${lineIsOpen ? '\n' : ''}${style(printable(text))}\n`);
  lineIsOpen = false;
}

export function stream(text: string): void {
  if (!text) return;
  process.stderr.write(colours.dim(printable(text)));
  lineIsOpen = !text.endsWith('\n');
}

/** Rewrites one line in a terminal; elsewhere prints a line now and then. */
export function progress(label: string, detail: string): void {
  const isNew = label !== lastProgress.label;
  if (!process.stderr.isTTY) {
    if (!isNew && Date.now() - lastProgress.at < 10_000) return;
    say(`${label}: ${detail}`);
  } else {
    process.stderr.write(`${isNew && lineIsOpen ? '\n' : ''}\r\x1b[K${printable(label)}: ${detail}`);
    lineIsOpen = true;
  }
  lastProgress = { label, at: Date.now() };
}

/** Byte for byte into a pipe, coloured on a screen. */
export function showPatch(patch: string): string {
  if (!process.stdout.isTTY) return patch;
  const { bold, cyan, green, red } = coloursFor(process.stdout);
  return printable(patch).replace(
    /^(?:(diff |index |--- |\+\+\+ )|(@@)|(\+)|-).*$/gm,
    (line, header, range, added) => (header ? bold : range ? cyan : added ? green : red)(line),
  );
}

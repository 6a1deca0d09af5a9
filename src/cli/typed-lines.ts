import { spawnSync } from 'node:child_process';
import { fstatSync } from 'node:fs';
import readline from 'node:readline';
import { canPrompt, setTypedLine } from './terminal';

const { stdin, stderr } = process;

/** The system stops a program in the background that touches the terminal, as one under `&` or `timeout`. */
function isInForeground(): boolean {
  if (process.platform === 'win32') return true;
  const { output, error } = spawnSync('ps', ['-o', 'pgid=', '-o', 'tpgid=', '-p', String(process.pid)], {
    encoding: 'utf8',
  });
  const [own, foreground] = error ? [] : (output[1] ?? '').trim().split(/\s+/);
  return foreground !== undefined && own === foreground;
}

/** At the far end of a pipe there may be a pager, whose keys these are. */
function ownsKeyboard(): boolean {
  if (!canPrompt() || stdin.readableEnded) return false;
  const output = fstatSync(process.stdout.fd);
  return !output.isFIFO() && !output.isSocket() && isInForeground();
}

/** Reads the lines that the user types while output continues. It shows nothing until they begin one. */
export class TypedLines {
  private editor: readline.Interface | undefined;
  private isShown = false;
  private onEmpty: (() => void) | undefined;

  constructor(private readonly onLine: (line: string) => void) {}

  /** What is typed and not yet sent. */
  get unsent(): string {
    return this.editor?.line.trim() ?? '';
  }

  /** Says whether it listens. */
  start(): boolean {
    if (this.editor) return true;
    if (!ownsKeyboard()) return false;
    const editor = readline.createInterface({ input: stdin, output: stderr, prompt: '> ', terminal: true });
    this.editor = editor;
    stdin.prependListener('keypress', this.show).on('keypress', this.hideIfEmpty);
    editor.on('line', (line) => {
      this.release();
      if (line.trim()) this.onLine(line);
    });
    // In raw mode these keys send no signal of their own.
    editor.on('SIGINT', () => {
      this.stop();
      if (!process.emit('SIGINT')) process.kill(process.pid, 'SIGINT');
    });
    editor.on('SIGTSTP', () => {
      this.stop();
      process.once('SIGCONT', this.restart).kill(0, 'SIGTSTP');
    });
    editor.on('close', () => this.stop());
    return true;
  }

  /** Resolves once the line that is being typed has been sent or cleared. */
  finished(): Promise<void> {
    return new Promise((resolve) => (this.isShown ? (this.onEmpty = resolve) : resolve()));
  }

  stop(): void {
    process.off('SIGCONT', this.restart);
    const { editor } = this;
    if (!editor) return;
    if (this.isShown) this.erase();
    this.release();
    this.editor = undefined;
    this.onEmpty?.();
    stdin.off('keypress', this.show).off('keypress', this.hideIfEmpty);
    editor.close();
  }

  private readonly restart = () => void this.start();

  private readonly show = () => {
    if (this.isShown) return;
    this.isShown = true;
    setTypedLine({ hide: () => this.erase(), show: () => this.draw() });
    this.draw();
  };

  private readonly hideIfEmpty = () => {
    if (this.editor?.line) return;
    if (this.isShown) this.erase();
    this.release();
    this.onEmpty?.();
  };

  private get rowsAboveCursor(): number {
    return this.editor?.getCursorPos().rows ?? 0;
  }

  private erase(): void {
    readline.moveCursor(stderr, 0, -this.rowsAboveCursor);
    readline.cursorTo(stderr, 0);
    readline.clearScreenDown(stderr);
  }

  private draw(): void {
    // The editor goes back up by that many rows before it draws.
    stderr.write('\n'.repeat(this.rowsAboveCursor));
    this.editor?.prompt(true);
  }

  private release(): void {
    this.isShown = false;
    setTypedLine(undefined);
  }
}

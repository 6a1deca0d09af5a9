import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { MASK, redact } from '../../domain/redact';
import { isSecret } from './environment';

const SHORTEST_SECRET = 8;

/** Keeps the start and the end, where runners say the most. */
export function keepEnds(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = Math.floor(most / 3);
  return `${text.slice(0, head)}\n… ${text.length - most} characters left out …\n${text.slice(head - most)}`;
}

/** Without colours. A progress bar's bare carriage return ends a line, or it would hide the text before it. */
export const plainLines = (text: string) => stripVTControlCharacters(text).replace(/\r+\n?/g, '\n');

/** Makes what a command printed fit to be stored and shown to a model. */
export class OutputCleaner {
  private readonly secrets = new Set<string>();

  constructor(private readonly worktree: string) {
    this.hide(process.env);
  }

  hide(variables: Record<string, string | undefined>): void {
    for (const [name, value = ''] of Object.entries(variables)) {
      if (value.length >= SHORTEST_SECRET && isSecret(name, value)) this.secrets.add(value);
    }
  }

  /** Without colours or known secrets, and with the worktree's paths made relative. */
  plain(text: string): string {
    let plain = plainLines(text);
    for (const secret of this.secrets) plain = plain.replaceAll(secret, MASK);
    const { worktree } = this;
    for (const prefix of [
      `${pathToFileURL(worktree).href}/`,
      `${worktree.replaceAll('\\', '/')}/`,
      `${worktree}\\`,
    ]) {
      plain = plain.replaceAll(prefix, '');
    }
    return plain;
  }

  clean(text: string, most: number): string {
    // Masked before the last cut, which could otherwise leave half of a secret.
    return keepEnds(redact(this.plain(keepEnds(text, 4 * most))), most).trim();
  }
}

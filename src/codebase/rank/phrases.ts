import type { Query } from './query';

const WORD = /[\p{L}\p{N}_]+/gu;
const RUN = 4;

const wordsOf = (text: string) => text.toLowerCase().match(WORD) ?? [];

/** Finds what an issue quotes word for word: error messages and pasted code. */
export class Phrases {
  /** Each run of words, by its first word. */
  private readonly runs = new Map<string, Set<string>>();

  constructor({ title, prose, code }: Query) {
    for (const line of `${title}\n${prose}\n${code}`.split('\n')) {
      const words = wordsOf(line);
      words.slice(0, 1 - RUN).forEach((first, index) => {
        const run = words.slice(index, index + RUN).join(' ');
        if (run.length >= 16) this.runs.set(first, (this.runs.get(first) ?? new Set<string>()).add(run));
      });
    }
  }

  /** The distinct runs that `text` shares with the issue. */
  sharedWith(text: string): Set<string> {
    const shared = new Set<string>();
    if (this.runs.size === 0) return shared;
    const words = wordsOf(text);
    words.forEach((first, index) => {
      const runs = this.runs.get(first);
      if (!runs) return;
      const run = words.slice(index, index + RUN).join(' ');
      if (runs.has(run)) shared.add(run);
    });
    return shared;
  }
}

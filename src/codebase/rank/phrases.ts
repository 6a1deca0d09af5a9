import type { Query } from './query';

const WORD = /[\p{L}\p{N}_]+/gu;
const ASCII_WORD = /\w+/g;
const RUN = 4;

// Most code is ASCII, for which the plain pattern finds the same words faster.
const wordsOf = (text: string) =>
  text.toLowerCase().match(/[\u0080-\uffff]/.test(text) ? WORD : ASCII_WORD) ?? [];

/** Finds what an issue quotes word for word: error messages and pasted code. */
export class Phrases {
  private readonly runs = new Set<string>();
  private readonly words = new Set<string>();

  constructor({ title, prose, code }: Query) {
    for (const line of `${title}\n${prose}\n${code}`.split('\n')) {
      const words = wordsOf(line);
      for (let end = RUN; end <= words.length; end++) {
        const run = words.slice(end - RUN, end);
        if (run.join(' ').length < 16) continue;
        this.runs.add(run.join(' '));
        for (const word of run) this.words.add(word);
      }
    }
  }

  /** The distinct runs that `text` shares with the issue. */
  sharedWith(text: string): Set<string> {
    const shared = new Set<string>();
    if (this.runs.size === 0) return shared;
    const words = wordsOf(text);
    let knownInARow = 0;
    words.forEach((word, index) => {
      knownInARow = this.words.has(word) ? knownInARow + 1 : 0;
      if (knownInARow < RUN) return;
      const run = words.slice(index + 1 - RUN, index + 1).join(' ');
      if (this.runs.has(run)) shared.add(run);
    });
    return shared;
  }
}

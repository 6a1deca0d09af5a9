import { remembered } from '../index/tables';
import type { Corpus } from './corpus';
import type { Lexicon } from './lexicon';
import type { Mention } from './mentions';
import type { Query } from './query';
import { Scores } from './scores';
import type { FileSignal } from './weights';

/** What every signal starts from. */
export interface SearchInput {
  corpus: Corpus;
  lexicon: Lexicon;
  query: Query;
  mentions: Mention[];
}

export interface Reason {
  text: string;
  /** The plain name of the file's definition that the text speaks of. */
  definition?: string;
}

/** Each signal's value for each file, with the words that explain it to the user. */
export class Findings {
  private readonly scores: Map<FileSignal, Scores>;
  private readonly reasons = new Map<FileSignal, Map<number, Reason>>();

  /** Shares the scores of `base`, which must not change afterwards. */
  constructor(
    private readonly files: number,
    base?: Findings,
  ) {
    this.scores = new Map(base?.scores);
  }

  of(signal: FileSignal): Scores {
    let scores = this.scores.get(signal);
    if (!scores) this.scores.set(signal, (scores = new Scores(this.files)));
    return scores;
  }

  set(signal: FileSignal, scores: Scores): void {
    this.scores.set(signal, scores);
  }

  /** Of several findings for one file, the strongest stays. */
  note(signal: FileSignal, file: number, value: number, text: string, definition?: string): void {
    if (this.of(signal).raise(file, value))
      remembered(this.reasons, signal, () => new Map<number, Reason>()).set(file, { text, definition });
  }

  reason(signal: FileSignal, file: number): Reason | undefined {
    return this.reasons.get(signal)?.get(file);
  }
}

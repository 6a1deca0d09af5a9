import { stemmer } from 'stemmer';

// English function words. A name made of them, such as `isIn`, is still found as a whole.
const STOP_WORDS = new Set(
  `an and are as at be been but by can could did do does for from had has have he her his how if in into is it
  its me my no not of on or our she should so than that the their them then there these they this those to us
  was we were what when where which while who why will with would you your`.split(/\s+/),
);

const LONGEST_TERM = 64;
const MOST_CACHED = 300_000;

// A cheap first cut: ASCII word characters and everything beyond ASCII. Only a new run is looked at closely.
const RUN = /[\w\u0080-\uffff]{2,}|[\u0080-\uffff]/g;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_])+`, 'gu');
const PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
const ASCII_WORD = /^\w+$/;
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

interface Tally {
  term: string;
  count: number;
}

const talliesOfRun = new Map<string, Tally[]>();
const tallyOfWord = new Map<string, Tally>();

/**
 * The searchable terms of a text, with how often each occurs. A name gives its stemmed parts and itself, so
 * `parseHeaders` and `parse_header` both give `pars`, `header` and `parsehead`. Scripts written without
 * spaces give pairs of characters.
 */
export function countTerms(text: string): Map<string, number> {
  if (talliesOfRun.size > MOST_CACHED) {
    talliesOfRun.clear();
    tallyOfWord.clear();
  }
  const seen: Tally[] = [];
  for (const run of text.match(RUN) ?? []) {
    for (const tally of talliesOfRun.get(run) ?? remember(run)) {
      if (tally.count++ === 0) seen.push(tally);
    }
  }
  const counts = new Map<string, number>();
  for (const tally of seen) {
    counts.set(tally.term, (counts.get(tally.term) ?? 0) + tally.count);
    tally.count = 0;
  }
  return counts;
}

/** The terms of one run of word characters, repeats included. Nothing is cached. */
export const termsOfWord = (run: string): string[] => wordsOfRun(run).map(stem);

/** The one term that stands for a whole name, however its parts are joined. */
export const termOfName = (name: string) => stem(name.replace(/[^\p{L}\p{M}\p{N}]/gu, '').toLowerCase());

const stem = (word: string) => (/^[a-z]+$/.test(word) ? stemmer(word) : word);

function remember(run: string): Tally[] {
  // A match is a view into its text, and would keep the whole file alive from the cache.
  const copy = ` ${run}`.slice(1);
  const tallies = wordsOfRun(copy).map((word) => {
    let tally = tallyOfWord.get(word);
    if (!tally) tallyOfWord.set(word, (tally = { term: stem(word), count: 0 }));
    return tally;
  });
  if (copy.length <= LONGEST_TERM) talliesOfRun.set(copy, tallies);
  return tallies;
}

function wordsOfRun(run: string): string[] {
  if (ASCII_WORD.test(run)) return wordsOfName(run, ASCII_PART);
  return Array.from(run.normalize('NFKC').matchAll(WORD)).flatMap(([word, unspaced]) =>
    unspaced ? pairsOf(unspaced) : wordsOfName(word, PART),
  );
}

function wordsOfName(name: string, part: RegExp): string[] {
  // Longer ones are hashes and encoded data.
  if (name.length > 2 * LONGEST_TERM) return [];
  const parts = (name.match(part) ?? []).map((found) => found.toLowerCase());
  const words = parts.filter((word) => word.length > 1 && !STOP_WORDS.has(word) && !isUnhelpfulNumber(word));
  const whole = parts.join('');
  if (parts.length > 1 && whole.length <= LONGEST_TERM) words.push(whole);
  return words;
}

// Status and error codes are worth finding; other numbers would only swell the vocabulary.
const isUnhelpfulNumber = (word: string) => (word.length < 3 || word.length > 4) && /^\d/.test(word);

function pairsOf(word: string): string[] {
  const characters = Array.from(word);
  if (characters.length === 1) return characters;
  return characters.slice(1).map((second, index) => `${characters[index] ?? ''}${second}`);
}

const NOT_ASCII = /[^\0-\x7f]/;
/** Only accents. The marks of other scripts, such as Devanagari's vowels, tell words apart. */
const ACCENTS = /[\u0300-\u036f]/g;

/** Upper case, because that also makes ß equal to ss, and ς to σ. */
export const foldCase = (text: string) => text.normalize().toLowerCase().toUpperCase();

export const foldForSearch = (text: string) =>
  NOT_ASCII.test(text) ? foldCase(text.normalize('NFKD').replace(ACCENTS, '')) : text.toUpperCase();

/** Whether a text contains every one of `words`, in any letter case, with or without accents. */
export function containsAll(words: string[]): (text: string) => boolean {
  const wanted = words.map(foldForSearch);
  return (text) => {
    const folded = foldForSearch(text);
    return wanted.every((word) => folded.includes(word));
  };
}

let collator: Intl.Collator | undefined;

/** The order of the user's language: "Élan" before "Zebra", and "Step 2" before "Step 10". */
export const compareText = (one: string, other: string) =>
  (collator ??= new Intl.Collator(undefined, { numeric: true, sensitivity: 'accent' })).compare(one, other);

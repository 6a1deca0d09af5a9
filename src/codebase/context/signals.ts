import type { Gathered } from '../rank/gather';
import { credit, emphasis, rarity } from '../rank/lexicon';
import type { Terms } from '../rank/query';
import { sum, type Scores, type Signals } from '../rank/scores';
import { termsOfName } from '../rank/signals/names';
import type { PassageSignal } from '../rank/weights';
import { countTerms } from '../words';
import type { Passage } from './passages';
import type { Lines } from './texts';

const IMPORT = /^\s*(import|from \S+ import|use|using|require|require_relative|#\s*include)\b|= require\(/;
const COMMENT = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$))/;
const BRANCH = /\b(if|elif|else|unless|case|match|catch|except|for|while|return)\b/;
const USUAL_TERMS = 80;

const scaled = (values: number[]) => {
  const most = values.reduce((highest, value) => Math.max(highest, value), 0);
  return most > 0 ? values.map((value) => value / most) : values;
};

/** Where in a file the fix would be, if it is in this file: the signals of each passage. */
export function passageSignals(
  { inquiry, leads }: Gathered,
  path: string,
  lines: Lines,
  passages: Passage[],
): Signals<PassageSignal>[] {
  const { corpus, lexicon, query, mentions } = inquiry;
  const file = corpus.reader.file(path);
  const texts = passages.map(({ start, end }) => lines.slice(start - 1, end).join('\n'));
  const counts = texts.map(countTerms);
  const lengths = counts.map((terms) => sum([...terms.values()]));

  const match = (terms: Terms, has: (passage: number, term: string) => number) => {
    const scores = passages.map(() => 0);
    for (const [term, repeats] of terms) {
      const credits = passages.map((_, index) => has(index, term));
      const holders = credits.filter(Boolean).length;
      if (holders === 0) continue;
      // A word that is all over this file tells nothing here, however rare it is elsewhere.
      const weight =
        emphasis(repeats) * Math.sqrt(lexicon.entry(term).rarity) * rarity(holders, passages.length);
      credits.forEach((value, index) => (scores[index] = (scores[index] ?? 0) + weight * value));
    }
    return scaled(scores);
  };
  const inText = (index: number, term: string) =>
    credit(counts[index]?.get(term) ?? 0, (lengths[index] ?? 0) / USUAL_TERMS);
  const names = passages.map(({ chunk }) => termsOfName(chunk.name));
  const inName = (index: number, term: string) =>
    names[index]?.includes(term) ? 1 / Math.sqrt(names[index].length) : 0;
  const title = match(query.terms.title, inText);
  const prose = match(query.terms.prose, inText);
  const code = match(query.terms.code, inText);
  const titleInName = match(query.terms.title, inName);
  const bodyInName = match(new Map([...query.terms.code, ...query.terms.prose]), inName);
  const words = scaled(
    passages.map((_, index) => sum([title, prose, code, titleInName].map((part) => part[index] ?? 0))),
  );

  // The index may have seen another version of the file, so its chunks are matched by name.
  const indexed = file ? corpus.reader.chunks.slice(file.firstChunk, file.endChunk) : [];
  const byName = (scores: Scores) => {
    const best = new Map<string, number>();
    for (const { id, qualifiedName } of indexed) {
      if (qualifiedName) best.set(qualifiedName, Math.max(best.get(qualifiedName) ?? 0, scores.get(id)));
    }
    return passages.map(({ chunk }) => best.get(chunk.qualifiedName) ?? 0);
  };
  const calls = scaled(byName(leads.calls));
  const tests = scaled(byName(leads.tests));
  const meaning = scaled(byName(leads.nearness));

  const here = mentions.filter((mention) => mention.file === file?.id);
  const isComment = commentLines(lines);
  const best = passages
    .map((passage, index) => ({ passage, index, value: (words[index] ?? 0) ** 3 }))
    .sort((a, b) => b.value - a.value)
    .slice(0, 4);
  const uses = (user: number, { chunk }: Passage) =>
    chunk.kind === 'function' &&
    chunk.name.length > 2 &&
    chunk.qualifiedName !== passages[user]?.chunk.qualifiedName &&
    texts[user]?.includes(`${chunk.name}(`);
  const whole = new Map<number, number>();
  passages.forEach(({ chunk }, index) =>
    whole.set(chunk.wholeStart, Math.max(whole.get(chunk.wholeStart) ?? 0, words[index] ?? 0)),
  );
  const namedValue = (name: string) => {
    const use = query.names.get(name);
    return use ? (use.asCode ? 0.6 : 0.2) + (use.inTitle ? 0.4 : 0) : 0;
  };

  return passages.map((passage, index) => {
    const { start, end, chunk } = passage;
    const own = lines.slice(start - 1, end);
    const statements = own.filter((line, offset) => line.trim() && !isComment[start - 1 + offset]);
    const quoted = leads.phrases.sharedWith(texts[index] ?? '').size;
    return {
      title: title[index] ?? 0,
      prose: prose[index] ?? 0,
      code: code[index] ?? 0,
      titleInName: titleInName[index] ?? 0,
      bodyInName: bodyInName[index] ?? 0,
      named: chunk.kind === 'class' ? 0 : namedValue(chunk.name),
      ownerNamed: Math.max(
        0,
        ...chunk.qualifiedName
          .split('.')
          .slice(0, chunk.kind === 'class' ? undefined : -1)
          .map(namedValue),
      ),
      line: Number(here.some(({ line = -99 }) => line >= start - 3 && line <= end + 3)),
      frame: Math.max(
        0,
        ...here.filter(({ name }) => name === chunk.name).map(({ depth = 0 }) => 1 / Math.sqrt(1 + depth)),
      ),
      quoted: quoted / (quoted + 2),
      calls: calls[index] ?? 0,
      tests: tests[index] ?? 0,
      meaning: meaning[index] ?? 0,
      size: Math.log(1 + statements.length),
      imports: Number(chunk.kind === 'module' && statements.some((line) => IMPORT.test(line))),
      function: Number(chunk.kind === 'function'),
      comment: 1 - statements.length / own.length,
      branches: Math.log1p(statements.filter((line) => BRANCH.test(line)).length) / 2,
      neighbour: Math.max(words[index - 1] ?? 0, words[index + 1] ?? 0),
      wholeMatch: whole.get(chunk.wholeStart) ?? 0,
      localCalls: Math.max(0, ...best.filter((seed) => uses(seed.index, passage)).map(({ value }) => value)),
      localCallers: Math.max(
        0,
        ...best.filter((seed) => uses(index, seed.passage)).map(({ value }) => value),
      ),
    };
  });
}

function commentLines(lines: Lines): boolean[] {
  let inDocstring = false;
  return lines.map((line) => {
    const quotes = line.split('"""').length - 1;
    const inside = inDocstring || quotes > 0;
    if (quotes % 2 === 1) inDocstring = !inDocstring;
    return inside || COMMENT.test(line);
  });
}

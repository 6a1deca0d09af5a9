import { countTerms } from '../../words';
import type { Findings, Inquiry } from '../findings';
import { emphasis, rarity } from '../lexicon';
import type { Terms } from '../query';
import { Scores, sum } from '../scores';

/** The words in the names of files and folders. */
export function matchPaths({ corpus, query, lexicon }: Inquiry, findings: Findings): void {
  const all = corpus.reader.files.length;
  const match = (terms: Terms, table: Map<string, number[]>, size: (file: number) => number) => {
    const scores = new Scores(all);
    for (const [term, repeats] of terms) {
      const files = table.get(term) ?? [];
      const weight =
        emphasis(repeats) *
        (rarity(files.filter(corpus.isSource).length, corpus.sourceFiles) + lexicon.entry(term).rarity);
      for (const file of files) scores.add(file, weight / Math.sqrt(size(file)));
    }
    return scores.scale(corpus.isSource);
  };
  const nameSize = (file: number) => corpus.facts[file]?.nameTerms.length ?? 1;
  const { title, prose, code } = query.terms;
  findings.set('titleInName', match(title, corpus.filesByNameTerm, nameSize));
  findings.set('proseInName', match(prose, corpus.filesByNameTerm, nameSize));
  findings.set('codeInName', match(code, corpus.filesByNameTerm, nameSize));
  findings.set(
    'titleInFolder',
    match(title, corpus.filesByFolderTerm, () => 1),
  );
  findings.set(
    'bodyInFolder',
    match(new Map([...code, ...prose]), corpus.filesByFolderTerm, () => 1),
  );
}

const MOST_CACHED = 200_000;
const nameTerms = new Map<string, string[]>();

export function termsOfName(name: string): string[] {
  let terms = nameTerms.get(name);
  if (terms) return terms;
  if (nameTerms.size > MOST_CACHED) nameTerms.clear();
  nameTerms.set(name, (terms = [...countTerms(name).keys()]));
  return terms;
}

/** The title's words in the names of definitions. */
export function matchSymbols({ corpus, lexicon, query }: Inquiry, findings: Findings): void {
  const { chunks, files } = corpus.reader;
  const ofChunks = new Map<number, number>();
  const ofFiles = new Scores(files.length);
  for (const term of query.terms.title.keys()) {
    const entry = lexicon.entry(term);
    const counts = new Map<number, number>();
    for (const id of entry.chunks.ids) {
      const chunk = chunks[id];
      if (!chunk?.name || !corpus.isSource(chunk.file) || !termsOfName(chunk.name).includes(term)) continue;
      ofChunks.set(id, (ofChunks.get(id) ?? 0) + entry.rarity);
      counts.set(chunk.file, (counts.get(chunk.file) ?? 0) + 1);
    }
    const weight = rarity(counts.size, corpus.sourceFiles);
    for (const [file, count] of counts) ofFiles.add(file, (weight * count) / (count + 1));
  }
  findings.set('titleInSymbols', ofFiles.scale(corpus.isSource));
  for (const [id, matched] of ofChunks) {
    const { file, name } = chunks[id] ?? { file: 0, name: '' };
    const terms = termsOfName(name);
    const covered = sum(terms.map((term) => Number(query.terms.title.has(term)))) / terms.length;
    findings.note('titleInSymbol', file, matched * Math.sqrt(covered), `defines \`${name}\``);
  }
  findings.of('titleInSymbol').scale(corpus.isSource);
}

/** A definition that the issue names exactly. */
export interface Named {
  name: string;
  file: number;
  chunk: number;
  kind: 'function' | 'class' | 'other';
  /** One over the number of files that it could mean. */
  share: number;
  inTitle: boolean;
  inProse: boolean;
  asCode: boolean;
}

export function matchDefinitions({ corpus, query, lexicon }: Inquiry, findings: Findings): Named[] {
  const named: Named[] = [];
  const text = `${query.headline}\n${query.prose}\n${query.code}`;
  for (const [name, use] of query.names) {
    if (!use.asCode && !use.inTitle && !/^\p{Lu}/u.test(name)) continue;
    const all = corpus.reader.definitions(name);
    const inSource = all.filter(({ file }) => corpus.isSource(file));
    const usable = inSource.length > 0 || !use.asCode || !use.inTitle ? inSource : all;
    // `Cart.total`, or `total` in an issue that also speaks of `Cart`, means that class's method.
    const owned = usable.filter(({ qualifiedName }) =>
      query.names.has(qualifiedName.split('.').at(-2) ?? ''),
    );
    const spelled = owned.filter(({ qualifiedName }) => text.includes(qualifiedName));
    const definitions = [spelled, owned].find((list) => list.length > 0) ?? usable;
    const files = new Set(definitions.map(({ file }) => file));
    const share = 1 / files.size;
    for (const { file, chunk, kind } of definitions) named.push({ name, file, chunk, kind, share, ...use });
    if (files.size === 0) continue;
    const telling = Math.min(
      1,
      (Math.max(0, ...termsOfName(name).map((term) => lexicon.entry(term).rarity)) /
        Math.log(1 + corpus.reader.files.length)) *
        1.5,
    );
    const signal = use.inTitle ? 'definesTitleName' : use.inProse ? 'definesProseName' : 'definesCodeName';
    for (const file of files) {
      const value = share * telling * (use.asCode ? 1 : 0.5);
      findings.note(signal, file, value, `defines \`${name}\`, which the issue names`);
      findings.of('definesNames').add(file, value);
    }
  }
  const total = findings.of('definesNames');
  total.values.forEach((value, file) => (total.values[file] = Math.log1p(value)));
  return named;
}

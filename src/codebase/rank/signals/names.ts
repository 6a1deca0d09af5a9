import type { Definition } from '../../../domain/codebase';
import { countTerms, termOfName } from '../../words';
import type { Findings, SearchInput } from '../findings';
import { emphasis, rarity } from '../lexicon';
import type { NameUse, Terms } from '../query';
import { Scores } from '../scores';

/** The issue's words in the names of files and folders. */
export function matchPaths({ corpus, query, lexicon }: SearchInput, findings: Findings): void {
  const match = (terms: Terms, table: Map<string, number[]>, size: (file: number) => number) => {
    const scores = new Scores(corpus.reader.files.length);
    for (const [term, repeats] of terms) {
      const files = table.get(term) ?? [];
      const amongPaths = rarity(files.filter(corpus.isSource).length, corpus.sourceFiles);
      const weight = emphasis(repeats) * (amongPaths + lexicon.entry(term).rarity);
      for (const file of files) scores.add(file, weight / Math.sqrt(size(file)));
    }
    return scores.scale(corpus.isSource);
  };
  const nameSize = (file: number) => corpus.facts[file]?.nameTerms.length ?? 1;
  findings.set('titleInName', match(query.terms.title, corpus.filesByNameTerm, nameSize));
  findings.set('issueInName', match(query.allTerms, corpus.filesByNameTerm, nameSize));
  findings.set(
    'issueInFolder',
    match(query.allTerms, corpus.filesByFolderTerm, () => 1),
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
export function matchSymbols({ corpus, lexicon, query }: SearchInput, findings: Findings): void {
  const { title } = query.terms;
  const candidates = new Set<number>();
  for (const term of title.keys()) {
    for (const id of lexicon.entry(term).chunks.ids) if (corpus.isInSource(id)) candidates.add(id);
  }
  for (const id of candidates) {
    const chunk = corpus.reader.chunks[id];
    if (!chunk?.name) continue;
    const terms = termsOfName(chunk.name);
    const shared = terms.filter((term) => title.has(term));
    if (shared.length === 0) continue;
    const worth = shared.reduce((total, term) => total + lexicon.entry(term).rarity, 0);
    findings.note(
      'titleInSymbol',
      chunk.file,
      worth * Math.sqrt(shared.length / terms.length),
      `defines \`${chunk.name}\``,
      chunk.name,
    );
  }
  findings.of('titleInSymbol').scale(corpus.isSource);
}

/** A definition that the issue names exactly. */
export interface Named extends NameUse {
  name: string;
  file: number;
  chunk: number;
  kind: Definition['kind'];
  /** One over the number of files that it could mean. */
  share: number;
}

export function matchDefinitions(input: SearchInput, findings: Findings): Named[] {
  const { corpus, query, lexicon } = input;
  const named: Named[] = [];
  const all = new Scores(corpus.reader.files.length);
  for (const [name, use] of [...query.names, ...query.addedNames]) {
    if (!use.asCode && !use.inTitle && !/^\p{Lu}/u.test(name)) continue;
    const definitions = definitionsMeant(input, name, use);
    const files = new Set(definitions.map(({ file }) => file));
    const share = 1 / files.size;
    const inIssue = query.names.has(name);
    if (inIssue) {
      for (const { file, chunk, kind } of definitions) named.push({ name, file, chunk, kind, share, ...use });
    }
    for (const file of files) {
      // A name that is used all over the repository says little, even if one file defines it.
      const specificity = Math.min(
        1,
        (1.5 * lexicon.entry(termOfName(name)).rarity) / Math.log(1 + corpus.reader.files.length),
      );
      const value = share * specificity * (use.asCode ? 1 : 0.5);
      const reason = `defines \`${name}\`${inIssue ? ', which the issue names' : ''}`;
      if (inIssue && use.inTitle) findings.note('definesTitleName', file, value, reason, name);
      findings.note('definesNames', file, value, reason, name);
      all.add(file, value);
    }
  }
  findings.set(
    'definesNames',
    all.map((value) => Math.sqrt(Math.log1p(value))),
  );
  return named;
}

function definitionsMeant({ corpus, query }: SearchInput, name: string, use: NameUse) {
  const all = corpus.reader.definitions(name);
  const inSource = all.filter(({ file }) => corpus.isSource(file));
  const usable = inSource.length === 0 && use.asCode && use.inTitle ? all : inSource;
  // `Cart.total`, or `total` in an issue that also speaks of `Cart`, means that class's method.
  const owned = usable.filter(({ qualifiedName }) => query.names.has(qualifiedName.split('.').at(-2) ?? ''));
  const parts = [query.title, query.prose, query.code];
  const spelled = owned.filter(({ qualifiedName }) => parts.some((part) => part.includes(qualifiedName)));
  return [spelled, owned].find((list) => list.length > 0) ?? usable;
}

import { linesOf, readTexts } from '../context/texts';
import { remembered } from '../index/tables';
import type { IndexReader } from '../reader';
import { Corpus } from './corpus';
import { Findings, type SearchInput } from './findings';
import { Lexicon } from './lexicon';
import { findMentions } from './mentions';
import { Pairs } from './pairs';
import { Phrases } from './phrases';
import { readQuery } from './query';
import { Scores } from './scores';
import { matchCompounds } from './signals/compounds';
import { followCalls, followImports, notePublicApi } from './signals/graph';
import { matchMeaning } from './signals/meaning';
import { matchDefinitions, matchPaths, matchSymbols, type Named } from './signals/names';
import { matchMentions, noteRoles, noteShapes } from './signals/places';
import { matchQuotes } from './signals/quotes';
import { followTests } from './signals/tests';
import { matchWords } from './signals/words';

const CHUNKS_READ = 60;

const constants = new WeakMap<Corpus, Findings>();

/** What the search learnt about chunks on its way, for choosing the context. */
export interface ChunkClues {
  named: Named[];
  phrases: Phrases;
  pairs: Pairs;
  calls: Scores;
  nearness: Scores;
}

export interface Gathered {
  input: SearchInput;
  findings: Findings;
  clues: ChunkClues;
}

/** Works out every signal. None depends on the fitted weights, so the benchmark can store them and fit later. */
export async function gather(reader: IndexReader, text: string, extra: string[]): Promise<Gathered> {
  const corpus = Corpus.of(reader);
  const query = readQuery(text, extra);
  const mentions = findMentions(text, corpus);
  const input = { corpus, lexicon: new Lexicon(corpus), query, mentions };
  const findings = new Findings(reader.files.length, constantFindings(corpus));

  const matches = matchWords(input, findings);
  matchPaths(input, findings);
  matchCompounds(input, findings);
  matchSymbols(input, findings);
  const named = matchDefinitions(input, findings);
  matchMentions(input, findings);
  noteRoles(input, findings);
  const nearness = await matchMeaning(input, findings);

  const texts = await textsOf(reader, matches.best(CHUNKS_READ, corpus.isInSource));
  const [phrases, pairs] = [new Phrases(query), new Pairs(query)];
  matchQuotes(input, phrases, texts, findings);
  findings.set(
    'pairsInFile',
    pairs.match(
      Array.from(texts, ([chunk, text]) => [corpus.fileOf(chunk), text]),
      reader.files.length,
    ),
  );

  const seeds = new Scores(reader.files.length);
  for (const signal of ['titleInFile', 'proseInFile', 'issueInChunk', 'titleInName'] as const) {
    seeds.addAll(findings.of(signal), signal === 'titleInName' ? 0.5 : 1);
  }
  seeds.scale(corpus.isSource);
  const calls = followCalls(input, matches, named, findings);
  followImports(input, seeds, findings);
  followTests(input, seeds, findings);
  return { input, findings, clues: { named, phrases, pairs, calls, nearness } };
}

/** The signals that are the same for every issue. */
function constantFindings(corpus: Corpus): Findings {
  return remembered(constants, corpus, () => {
    const findings = new Findings(corpus.reader.files.length);
    noteShapes(corpus, findings);
    notePublicApi(corpus, findings);
    return findings;
  });
}

async function textsOf(reader: IndexReader, ids: number[]): Promise<Map<number, string>> {
  const chunks = ids.flatMap((id) => reader.chunks[id] ?? []);
  const pathOf = (file: number) => reader.files[file]?.path ?? '';
  const texts = await readTexts(reader.root, [...new Set(chunks.map(({ file }) => pathOf(file)))]);
  const lines = new Map([...texts].map(([path, text]) => [path, linesOf(text)]));
  return new Map(
    chunks.map(({ id, file, start, end }) => [
      id,
      lines
        .get(pathOf(file))
        ?.slice(start - 1, end)
        .join('\n') ?? '',
    ]),
  );
}

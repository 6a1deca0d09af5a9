import type { Findings, SearchInput } from '../findings';
import { Scores } from '../scores';

const SHARES = { title: 1, prose: 0.8, code: 0.5 };
const CHUNKS_COUNTED = 100;

/** The words in whole files and in chunks. Returns how well each chunk matches the whole issue. */
export function matchWords({ corpus, lexicon, query }: SearchInput, findings: Findings): Scores {
  const { files, chunks } = corpus.reader;
  const bestOfFile = (ofChunks: Scores) => {
    const best = new Scores(files.length);
    for (let chunk = 0; chunk < chunks.length; chunk++) best.raise(corpus.fileOf(chunk), ofChunks.get(chunk));
    return best.scale(corpus.isSource);
  };
  const whole = new Scores(chunks.length);
  for (const part of ['title', 'prose', 'code'] as const) {
    findings.set(`${part}InFile`, lexicon.match(query.terms[part], 'files').scale(corpus.isSource));
    const ofChunks = lexicon.match(query.terms[part], 'chunks').scale(corpus.isInSource);
    if (part === 'code') findings.set('codeInChunk', bestOfFile(ofChunks));
    whole.addAll(ofChunks, SHARES[part]);
  }
  findings.set('issueInChunk', bestOfFile(whole));

  const many = findings.of('manyChunks');
  whole.best(CHUNKS_COUNTED, corpus.isInSource).forEach((chunk, rank) => {
    many.add(corpus.fileOf(chunk), 1 / (5 + rank));
  });
  many.scale(corpus.isSource).map(Math.sqrt);
  return whole.scale(corpus.isInSource);
}

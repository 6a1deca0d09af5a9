import type { Findings, Inquiry } from '../findings';
import { Scores } from '../scores';

/** The words in whole files and in their best chunk. Returns how well each chunk matches the whole issue. */
export function matchWords({ corpus, lexicon, query }: Inquiry, findings: Findings): Scores {
  const { files, chunks } = corpus.reader;
  const inSource = (chunk: number) => corpus.isSource(corpus.fileOf(chunk));
  const bestOfFile = (ofChunks: Scores) => {
    const best = new Scores(files.length);
    ofChunks.values.forEach((value, chunk) => value > 0 && best.raise(corpus.fileOf(chunk), value));
    return best.scale(corpus.isSource);
  };
  const whole = new Scores(chunks.length);
  for (const [part, share] of [
    ['title', 1],
    ['prose', 0.8],
    ['code', 0.5],
  ] as const) {
    findings.set(`${part}InFile`, lexicon.match(query.terms[part], 'files').scale(corpus.isSource));
    const ofChunks = lexicon.match(query.terms[part], 'chunks').scale(inSource);
    findings.set(`${part}InChunk`, bestOfFile(ofChunks));
    ofChunks.values.forEach((value, chunk) => whole.add(chunk, share * value));
  }
  findings.set('issueInChunk', bestOfFile(whole));
  return whole.scale(inSource);
}

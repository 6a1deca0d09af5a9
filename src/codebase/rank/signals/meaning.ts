import type { Findings, Inquiry } from '../findings';
import { Scores } from '../scores';

const NEAREST = 200;

/** Chunks whose vectors lie near the issue's. Returns each chunk's nearness, from 0 to 1. */
export async function matchMeaning({ corpus, query }: Inquiry, findings: Findings): Promise<Scores> {
  const { reader } = corpus;
  const nearness = new Scores(reader.chunks.length);
  for (const [signal, text] of [
    ['titleMeaning', query.headline],
    ['issueMeaning', `${query.headline}\n${query.prose}`.slice(0, 500)],
  ] as const) {
    const nearest = await reader.nearest(text, NEAREST);
    // By rank, since each embedder has its own scale of similarity.
    nearest
      .filter(({ chunk }) => corpus.isSource(corpus.fileOf(chunk)))
      .forEach(({ chunk }, rank) => {
        const value = 1 - Math.log(1 + rank) / Math.log(1 + NEAREST);
        nearness.add(chunk, value / 2);
        const name = reader.chunks[chunk]?.name;
        findings.note(
          signal,
          corpus.fileOf(chunk),
          value,
          `${name ? `\`${name}\` is ` : ''}close in meaning to the issue`,
        );
        findings.of('meaningMass').add(corpus.fileOf(chunk), 1 / (5 + rank));
      });
  }
  findings.of('meaningMass').scale(corpus.isSource);
  return nearness;
}

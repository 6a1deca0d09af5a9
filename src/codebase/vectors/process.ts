import { createHash } from 'node:crypto';
import { failure, problemOf, ProblemError } from '../../domain/problem';
import { openEmbedder, type Embedder, type EmbedderSpec } from '../../models/embedder';
import { serveParent } from '../../platform/child';
import type { Card } from './cards';
import { VectorTable } from './table';

// LanceDB is native code that may not load, or may crash, so it has this process to itself.

// Small, so that a search's own text never waits long for its turn.
const TEXTS_AT_ONCE = 32;

let opened: { embedder: Embedder; table: VectorTable; probe: Float32Array } | undefined;

function current() {
  if (!opened) throw failure('No embedder is open.');
  return opened;
}

/** The embedder's failures become problems, which tells them from the store's. */
async function asking<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    throw new ProblemError(problemOf(error));
  }
}

async function embedQuery(embedder: Embedder, text: string): Promise<Float32Array> {
  const [vector] = await asking(embedder.embed([text], 'query'));
  if (!vector?.length) throw failure('The embedding model returned no vector. Choose another.');
  return vector;
}

const service = {
  async start(folder: string, spec: EmbedderSpec): Promise<void> {
    const lance = await import('@lancedb/lancedb');
    const embedder = await asking(openEmbedder(spec));
    const probe = await embedQuery(embedder, 'width');
    const model = createHash('sha1').update(embedder.id).digest('hex').slice(0, 16);
    opened = { embedder, probe, table: new VectorTable(lance, folder, `chunks-${model}-${probe.length}`) };
  },

  keys: () => current().table.open(current().probe),

  async add(cards: Card[]): Promise<void> {
    const { embedder, table, probe } = current();
    // Texts of like length waste the least on padding.
    cards.sort((a, b) => a.text.length - b.text.length);
    const vectors = [];
    for (let start = 0; start < cards.length; start += TEXTS_AT_ONCE) {
      const texts = cards.slice(start, start + TEXTS_AT_ONCE).map(({ text }) => text);
      vectors.push(...(await asking(embedder.embed(texts, 'document'))));
    }
    if (vectors.some(({ length }) => length !== probe.length)) {
      throw failure(
        'The embedding model changed while it was in use. Update the index to rebuild its vectors.',
      );
    }
    await table.add(cards, vectors);
  },

  tidy: (unwanted: string[]) => current().table.tidy(unwanted),

  async nearest(text: string, limit: number) {
    const { embedder, table } = current();
    return table.nearest(await embedQuery(embedder, text), limit);
  },
};

export type VectorService = typeof service;

serveParent(service);

import { createHash } from 'node:crypto';
import { failure, problemOf, ProblemError } from '../../domain/problem';
import { openEmbedder, type Embedder, type EmbedderSpec } from '../../models/embedder';
import { serveParent } from '../../platform/child';
import type { Card } from './cards';
import { VectorTable } from './table';

// LanceDB is native code that may not load, or may crash, so it has this process to itself.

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
  /** Returns a name for the model as it is now: a server's may be replaced under the same name. */
  async start(folder: string, spec: EmbedderSpec): Promise<string> {
    if (opened && spec.kind === 'embedded') return opened.table.name;
    const lance = await import('@lancedb/lancedb');
    const embedder = await asking(openEmbedder(spec));
    const probe = await embedQuery(embedder, 'width');
    const name = `chunks-${createHash('sha1').update(embedder.id).digest('hex')}-${probe.length}`;
    if (name !== opened?.table.name)
      opened = { embedder, probe, table: new VectorTable(lance, folder, name) };
    return name;
  },

  keys: () => current().table.open(current().probe),

  async add(cards: Card[]): Promise<void> {
    const { embedder, table, probe } = current();
    const texts = cards.map(({ text }) => text);
    const vectors = await asking(embedder.embed(texts, 'document'));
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

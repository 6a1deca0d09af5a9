import type { FileRecord } from '../../../src/codebase/index/record';
import type { IndexReader } from '../../../src/codebase/reader';
import { cardsOf } from '../../../src/codebase/vectors/cards';
import type { Embedder } from '../../../src/models/embedder';
import { Database } from '../../../src/platform/sqlite';
import { dot } from './regression';

const TEXTS_IN_A_WRITE = 256;

/** The text that the product embeds for each chunk that has one. */
export const cardsIn = ({ files, chunks }: IndexReader) =>
  files.flatMap(({ path, firstChunk, endChunk }) => {
    const record = { path, contents: { chunks: chunks.slice(firstChunk, endChunk) } } as FileRecord;
    return Array.from(cardsOf(record).values(), ({ card, chunk }) => ({
      text: card.text,
      chunk: firstChunk + chunk,
    }));
  });

/**
 * Vectors by their text, kept for good. The product's table drops those of code that is gone, so a walk
 * through years of commits would pay for them again in every recording.
 */
export class KeptVectors {
  private readonly database: Database;
  private readonly loaded = new Map<string, Float32Array>();

  constructor(
    file: string,
    private readonly embedder: Embedder,
  ) {
    this.database = new Database(file);
    this.database.exec('CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB NOT NULL)');
  }

  /** The same index with every vector filled in. Like the product's table, it compares the query with all. */
  async addTo(reader: IndexReader): Promise<IndexReader> {
    const cards = cardsIn(reader);
    const vectors = await this.vectorsOf(
      cards.map(({ text }) => text),
      'document',
    );
    const nearest = async (text: string, limit: number) => {
      const [query] = await this.vectorsOf([text], 'query');
      return cards
        .map(({ chunk }, index) => ({ chunk, similarity: dot(query!, vectors[index]!) }))
        .sort((a, b) => b.similarity - a.similarity)
        .slice(0, limit);
    };
    return { ...reader, nearest };
  }

  close(): void {
    this.database.close();
  }

  private async vectorsOf(texts: string[], kind: 'document' | 'query'): Promise<Float32Array[]> {
    const keyOf = (text: string) => `${this.embedder.id}\n${kind}\n${text}`;
    const missing = [...new Set(texts)].filter((text) => !this.find(keyOf(text)));
    for (let start = 0; start < missing.length; start += TEXTS_IN_A_WRITE) {
      const batch = missing.slice(start, start + TEXTS_IN_A_WRITE);
      const vectors = await this.embedder.embed(batch, kind);
      this.database.transaction(() =>
        batch.forEach((text, index) => {
          const bytes = new Uint8Array(vectors[index]!.slice().buffer);
          this.database.run('INSERT OR REPLACE INTO vectors VALUES (?, ?)', keyOf(text), bytes);
        }),
      );
    }
    return texts.map((text) => this.find(keyOf(text))!);
  }

  private find(key: string): Float32Array | undefined {
    if (!this.loaded.has(key)) {
      const [row] = this.database.all('SELECT vector FROM vectors WHERE key = ?', key);
      if (row) this.loaded.set(key, new Float32Array(new Uint8Array(row.vector).slice().buffer));
    }
    return this.loaded.get(key);
  }
}

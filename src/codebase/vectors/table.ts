import { rm } from 'node:fs/promises';
import type * as Lance from '@lancedb/lancedb';
import { z } from 'zod';
import type { Card } from './cards';

const Keys = z.array(z.object({ key: z.string() }));
const Matches = z.array(z.object({ key: z.string(), path: z.string(), _distance: z.number() }));

// Each write leaves a fragment and a version behind, which slow searches and fill the disk.
const MOST_VERSIONS = 6;
const KEYS_IN_A_FILTER = 2000;

/** The LanceDB table of one embedder's chunks and vectors. Write only while holding the vectors' lock. */
export class VectorTable {
  private table: Lance.Table | undefined;
  private connection: Lance.Connection | undefined;

  /** `name` stands for the embedder and its width, so vectors of two models never meet. */
  constructor(
    private readonly lance: typeof Lance,
    private readonly folder: string,
    readonly name: string,
  ) {}

  /** The keys that have vectors. A table of another embedder, or a damaged one, is thrown away. */
  async open(probe: Float32Array): Promise<string[]> {
    try {
      const table = await (await this.connect()).openTable(this.name);
      this.table = table;
      await this.nearest(probe, 1);
      return Keys.parse(await table.query().select(['key']).toArray()).map(({ key }) => key);
    } catch {
      this.table?.close();
      this.table = undefined;
      this.connection?.close();
      this.connection = undefined;
      await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
      return [];
    }
  }

  async add(cards: Card[], vectors: Float32Array[]): Promise<void> {
    const rows = cards.map((card, index) => ({ ...card, vector: Array.from(vectors[index] ?? []) }));
    if (this.table) await this.table.add(rows);
    else this.table = await (await this.connect()).createTable(this.name, rows);
  }

  async tidy(unwanted: string[]): Promise<void> {
    if (!this.table) return;
    for (let start = 0; start < unwanted.length; start += KEYS_IN_A_FILTER) {
      // Keys are base64, so none holds a quote.
      await this.table.delete(`key IN ('${unwanted.slice(start, start + KEYS_IN_A_FILTER).join("','")}')`);
    }
    if (unwanted.length > 0 || (await this.table.listVersions()).length > MOST_VERSIONS) {
      // The first pass merges the fragments; only the second may delete what that replaced.
      await this.table.optimize();
      await this.table.optimize({ cleanupOlderThan: new Date(), deleteUnverified: true });
    }
  }

  async nearest(
    vector: Float32Array,
    limit: number,
  ): Promise<{ key: string; path: string; similarity: number }[]> {
    const query = this.table?.vectorSearch(vector).distanceType('dot').select(['key', 'path', '_distance']);
    const rows = Matches.parse((await query?.limit(limit).toArray()) ?? []);
    return rows.map(({ key, path, _distance }) => ({ key, path, similarity: 1 - _distance }));
  }

  private async connect(): Promise<Lance.Connection> {
    return (this.connection ??= await this.lance.connect(this.folder, { readConsistencyInterval: 0 }));
  }
}

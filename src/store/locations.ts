import { z } from 'zod';
import { openDatabase, type Database, type Format } from '../platform/sqlite';
import { documents } from './columns';

/** Where a repository was last seen, and what it is known by. */
const RepositoryLocation = z.object({
  /** Names its state folder and its memories, wherever it moves. */
  key: z.string(),
  gitFolder: z.string(),
  identity: z.string().optional(),
  /** The identities of the folders above it on its disk. */
  above: z.array(z.string()),
  lineage: z.string().optional(),
  /** By git's name for each checkout: its folder, and before that those that stored rows may still name. */
  checkouts: z.record(z.string(), z.array(z.string())),
  /** Worktrees may still point to where it was. */
  isMoving: z.boolean(),
  /** The repository whose state this was, until it seemed to have been replaced. */
  former: z.object({ identity: z.string(), until: z.number() }).optional(),
});
export type RepositoryLocation = z.infer<typeof RepositoryLocation>;

const Places = documents(RepositoryLocation);

const FORMAT: Format = {
  name: 'list of repositories',
  migrations: ['CREATE TABLE places (key TEXT PRIMARY KEY, document TEXT NOT NULL)'],
};

export class LocationStore {
  private readonly database: Database;

  constructor(file: string) {
    this.database = openDatabase(file, FORMAT);
  }

  /** The one that was saved last comes first. */
  list(): RepositoryLocation[] {
    return Places.parse(this.database.all('SELECT document FROM places ORDER BY rowid DESC'));
  }

  save(place: RepositoryLocation): void {
    const sql = 'INSERT OR REPLACE INTO places (key, document) VALUES (?, ?)';
    this.database.run(sql, place.key, JSON.stringify(place));
  }

  close(): void {
    this.database.close();
  }
}

import { z } from 'zod';
import { countTerms } from '../codebase/words';
import { MemoryEntry, MemoryLink } from '../domain/memory';
import { openDatabase, type Database, type SqlValue } from '../platform/sqlite';
import type { MemoryGraph } from './graph';

const MIGRATIONS = [
  `CREATE TABLE memories (
     number INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     project TEXT, -- Null for a global one.
     kind TEXT NOT NULL,
     text TEXT NOT NULL,
     author TEXT NOT NULL,
     updated_at INTEGER NOT NULL
   );
   CREATE TABLE links (
     source TEXT NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
     relation TEXT NOT NULL,
     target TEXT NOT NULL REFERENCES memories (id) ON DELETE CASCADE,
     PRIMARY KEY (source, relation, target)
   );
   CREATE INDEX links_by_target ON links (target);
   -- terms holds the parts of names, and pairs of characters for scripts without spaces.
   CREATE VIRTUAL TABLE words USING fts5 (text, terms, tokenize = 'porter unicode61 remove_diacritics 2');
   CREATE TRIGGER forget_words AFTER DELETE ON memories BEGIN DELETE FROM words WHERE rowid = old.number; END;`,
];

const MOST_QUERY_TERMS = 150;
/** A query this short was typed, perhaps not to its end. */
const TYPED_TERMS = 3;

/** Every term is quoted, so nothing in a query is an operator of FTS5. */
function matchOf(query: string): string {
  const words = query.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const distinctive = [...countTerms(query).keys(), ...words.filter((word) => /\d/.test(word))];
  const terms = [...new Set(distinctive.length > 0 ? distinctive : words)].slice(0, MOST_QUERY_TERMS);
  return terms
    .map((term) => `"${term}"${terms.length <= TYPED_TERMS && term.length > 2 ? '*' : ''}`)
    .join(' OR ');
}

const COLUMNS = `id, kind, memories.text, author, updated_at AS updatedAt,
  CASE WHEN project IS NULL THEN 'global' ELSE 'project' END AS scope`;
const VISIBLE = '(project IS NULL OR project = ?)';
const AMONG = 'IN (SELECT value FROM json_each(?))';

/** One SQLite file for every repository, shared by the windows and the command line. */
export class LocalGraph implements MemoryGraph {
  private readonly database: Database;

  constructor(
    file: string,
    private readonly project: string,
  ) {
    this.database = openDatabase(file, { name: 'memory', migrations: MIGRATIONS });
    this.database.exec('PRAGMA secure_delete = ON');
  }

  list() {
    return this.select(`memories WHERE ${VISIBLE} ORDER BY updated_at DESC, number DESC`);
  }

  search(query: string, most: number) {
    const match = matchOf(query);
    if (!match) return Promise.resolve([]);
    return this.select(
      `words JOIN memories ON number = words.rowid WHERE ${VISIBLE} AND words MATCH ? ORDER BY rank, number DESC LIMIT ?`,
      match,
      most,
    );
  }

  get(ids: string[]) {
    return this.select(`memories WHERE ${VISIBLE} AND id ${AMONG}`, JSON.stringify(ids));
  }

  put({ id, kind, text, scope, author, updatedAt = Date.now() }: MemoryEntry) {
    const { database } = this;
    database.transaction(() => {
      database.run(
        `INSERT INTO memories (id, project, kind, text, author, updated_at) VALUES (?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET project = excluded.project, text = excluded.text, author = excluded.author,
           updated_at = excluded.updated_at`,
        ...[id, scope === 'global' ? null : this.project, kind, text, author, updatedAt],
      );
      database.run(
        'INSERT OR REPLACE INTO words (rowid, text, terms) SELECT number, text, ? FROM memories WHERE id = ?',
        [...countTerms(text).keys()].join(' '),
        id,
      );
    });
    return Promise.resolve();
  }

  remove(id: string) {
    this.database.run('DELETE FROM memories WHERE id = ?', id);
    return Promise.resolve();
  }

  link({ from, relation, to }: MemoryLink) {
    this.database.run('INSERT OR IGNORE INTO links VALUES (?, ?, ?)', from, relation, to);
    return Promise.resolve();
  }

  linksOf(ids: string[]) {
    const sql = `SELECT source AS "from", relation, target AS "to" FROM links WHERE source ${AMONG} OR target ${AMONG}`;
    const list = JSON.stringify(ids);
    return Promise.resolve(z.array(MemoryLink).parse(this.database.all(sql, list, list)));
  }

  close() {
    this.database.close();
    return Promise.resolve();
  }

  private select(rest: string, ...values: SqlValue[]): Promise<MemoryEntry[]> {
    const rows = this.database.all(`SELECT ${COLUMNS} FROM ${rest}`, this.project, ...values);
    return Promise.resolve(z.array(MemoryEntry).parse(rows));
  }
}

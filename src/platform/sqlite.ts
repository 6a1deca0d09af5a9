import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { bundlePath } from './folders';

export type SqlValue = string | number | bigint | Uint8Array | null;

interface Driver {
  exec(sql: string): void;
  prepare(sql: string): {
    run(...values: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
    all(...values: unknown[]): unknown[];
  };
  close(): void;
}

// Node's own SQLite has full-text search from 22.16; before that libsql stands in.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
const hasOwnSqlite = major >= 24 || (major === 22 && minor >= 16);

function openDriver(file: string): Driver {
  const load = createRequire(bundlePath('cli.js'));
  if (!hasOwnSqlite) return new (load('libsql') as new (file: string) => Driver)(file);
  // Loading it prints an "experimental" warning that users can do nothing about.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return new (load('node:sqlite') as { DatabaseSync: new (file: string) => Driver }).DatabaseSync(file);
  } finally {
    process.emitWarning = emitWarning;
  }
}

// libsql reads a lone null or buffer as named parameters, so it gets them in one array.
const bind = (values: SqlValue[]): unknown[] => (hasOwnSqlite ? values : [values]);

/** A SQLite file that several processes may share. Rows come back unchecked: parse them. */
export class Database {
  private readonly driver: Driver;
  private readonly statements = new Map<string, ReturnType<Driver['prepare']>>();
  private inTransaction = false;

  constructor(file: string) {
    mkdirSync(path.dirname(file), { recursive: true });
    this.driver = openDriver(file);
    this.driver.exec('PRAGMA busy_timeout = 10000; PRAGMA foreign_keys = ON');
  }

  exec(sql: string): void {
    this.driver.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): { changes: number; id: number } {
    const result = this.statement(sql).run(...bind(values));
    return { changes: Number(result.changes), id: Number(result.lastInsertRowid) };
  }

  all(sql: string, ...values: SqlValue[]): unknown[] {
    return this.statement(sql).all(...bind(values));
  }

  /** Takes the write lock at once, so what `work` reads still holds when it writes. Nested calls join. */
  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work();
    this.exec('BEGIN IMMEDIATE');
    this.inTransaction = true;
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    } finally {
      this.inTransaction = false;
    }
  }

  close(): void {
    this.driver.close();
  }

  private rollBack(): void {
    try {
      this.exec('ROLLBACK');
    } catch {
      // SQLite has already rolled back after a full disk; the first error is the one to report.
    }
  }

  private statement(sql: string) {
    const statement = this.statements.get(sql) ?? this.driver.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

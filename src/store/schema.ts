import { badInput } from '../domain/problem';
import type { Database, Format } from '../platform/sqlite';
import { LEASE_MILLISECONDS } from './leases';

const MIGRATIONS = [
  `CREATE TABLE issues (
     id TEXT PRIMARY KEY,
     title TEXT NOT NULL,
     body TEXT NOT NULL,
     priority INTEGER NOT NULL,
     labels TEXT NOT NULL,
     status TEXT NOT NULL,
     created_at INTEGER NOT NULL,
     comments TEXT NOT NULL,
     assignees TEXT NOT NULL,
     origin TEXT
   );
   CREATE TABLE issue_sources (
     issue_id TEXT PRIMARY KEY REFERENCES issues (id) ON DELETE CASCADE,
     key TEXT UNIQUE,
     document TEXT NOT NULL
   );
   CREATE TABLE issue_feeds (repository TEXT PRIMARY KEY, document TEXT NOT NULL);
   CREATE TABLE jobs (
     id TEXT PRIMARY KEY,
     issue_id TEXT NOT NULL REFERENCES issues (id),
     checkout TEXT NOT NULL,
     status TEXT NOT NULL,
     stage TEXT NOT NULL,
     revision INTEGER NOT NULL,
     document TEXT NOT NULL
   );
   CREATE INDEX jobs_by_issue ON jobs (issue_id);
   CREATE INDEX jobs_by_status ON jobs (status);
   CREATE TABLE resolutions (
     job_id TEXT PRIMARY KEY,
     issue_id TEXT NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
     revision INTEGER NOT NULL,
     document TEXT NOT NULL
   );
   CREATE TABLE leases (
     job_id TEXT PRIMARY KEY REFERENCES jobs (id) ON DELETE CASCADE,
     holder TEXT NOT NULL,
     machine TEXT NOT NULL,
     pid INTEGER NOT NULL,
     renewed_at INTEGER NOT NULL
   );
   CREATE TABLE attempts (
     id TEXT PRIMARY KEY,
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
     base TEXT NOT NULL,
     cursor TEXT NOT NULL,
     work TEXT NOT NULL,
     started_at INTEGER NOT NULL,
     ended_at INTEGER,
     outcome TEXT,
     move TEXT,
     notices TEXT NOT NULL DEFAULT '[]'
   );
   CREATE INDEX attempts_by_job ON attempts (job_id);
   CREATE TABLE calls (
     id INTEGER PRIMARY KEY,
     attempt_id TEXT NOT NULL REFERENCES attempts (id) ON DELETE CASCADE,
     model TEXT NOT NULL,
     input_tokens INTEGER NOT NULL,
     output_tokens INTEGER NOT NULL,
     dollars REAL NOT NULL,
     milliseconds INTEGER NOT NULL,
     edit TEXT,
     messages TEXT NOT NULL,
     reply TEXT NOT NULL
   );
   CREATE INDEX calls_by_attempt ON calls (attempt_id);
   CREATE TABLE runs (
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
     id TEXT NOT NULL,
     document TEXT NOT NULL,
     PRIMARY KEY (job_id, id)
   );
   CREATE TABLE stacks (id TEXT PRIMARY KEY, checkout TEXT NOT NULL, document TEXT NOT NULL);
   CREATE TABLE chat_turns (
     id TEXT PRIMARY KEY,
     stack_id TEXT NOT NULL REFERENCES stacks (id) ON DELETE CASCADE,
     document TEXT NOT NULL
   );
   CREATE TABLE schedules (id TEXT PRIMARY KEY, checkout TEXT NOT NULL, document TEXT NOT NULL);
   CREATE TABLE orders (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     schedule_id TEXT NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
     issue_id TEXT NOT NULL,
     job_id TEXT,
     dollars REAL NOT NULL,
     placed_at INTEGER NOT NULL,
     day TEXT NOT NULL,
     is_open INTEGER NOT NULL DEFAULT TRUE
   );
   CREATE TABLE allowed_commands (command TEXT PRIMARY KEY);`,
  `ALTER TABLE calls ADD COLUMN conversation INTEGER;
   ALTER TABLE calls ADD COLUMN cached_tokens INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE calls ADD COLUMN finish TEXT;
   ALTER TABLE calls ADD COLUMN reasoning TEXT;
   ALTER TABLE calls ADD COLUMN uses TEXT NOT NULL DEFAULT '[]';
   ALTER TABLE calls ADD COLUMN state TEXT;
   CREATE INDEX calls_by_cost ON calls (attempt_id, model, input_tokens, cached_tokens, output_tokens, dollars);
   CREATE INDEX issues_by_rank ON issues (status <> 'closed', -priority, created_at);
   ALTER TABLE attempts ADD COLUMN tool_events INTEGER NOT NULL DEFAULT 0;
   CREATE TABLE instructions (
     id INTEGER PRIMARY KEY,
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
     text TEXT NOT NULL,
     is_read INTEGER NOT NULL DEFAULT FALSE
   );
   CREATE INDEX instructions_by_job ON instructions (job_id);
   CREATE TABLE job_questions (
     id TEXT PRIMARY KEY,
     job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
     document TEXT NOT NULL
   );
   CREATE INDEX questions_by_job ON job_questions (job_id);
   CREATE TABLE images (id TEXT PRIMARY KEY, media_type TEXT NOT NULL, data TEXT NOT NULL);
   CREATE TABLE attachments (
     image_id TEXT NOT NULL REFERENCES images (id),
     name TEXT NOT NULL,
     issue_id TEXT REFERENCES issues (id) ON DELETE CASCADE,
     job_id TEXT REFERENCES jobs (id) ON DELETE CASCADE,
     draft TEXT,
     UNIQUE (issue_id, image_id),
     UNIQUE (job_id, image_id),
     UNIQUE (draft, image_id)
   );
   CREATE TRIGGER drop_unattached_image AFTER DELETE ON attachments BEGIN
     DELETE FROM images WHERE id = old.image_id
       AND NOT EXISTS (SELECT 1 FROM attachments WHERE image_id = old.image_id);
   END;`,
];

/** An older release would keep writing in its own format. */
function refuseUnderLease(database: Database): void {
  const live = database.all('SELECT 1 FROM leases WHERE renewed_at > ?', Date.now() - LEASE_MILLISECONDS);
  if (live.length === 0) return;
  throw badInput(
    'An older Fixwright is running a job in this repository. Let it finish or stop it, then try again.',
  );
}

export const STORE_FORMAT: Format = {
  name: 'store',
  migrations: MIGRATIONS,
  beforeUpgrade: refuseUnderLease,
};

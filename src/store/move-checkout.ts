import path from 'node:path';
import type { Database } from '../platform/sqlite';

/** Gives a checkout's jobs, stacks and schedules its new path. Their worktrees keep their names. */
export function moveCheckout(database: Database, from: string, to: string): void {
  const moved = "json_insert(json_set(document, '$.checkout', ?), '$.folderName', ?)";
  const values = [to, to, path.basename(from), from];
  // The revision rises so that a window at the old path cannot write that back. What was learnt from a job stays valid.
  database.run(
    'UPDATE resolutions SET revision = revision + 1 WHERE job_id IN (SELECT id FROM jobs WHERE checkout = ?)',
    from,
  );
  database.run(
    `UPDATE jobs SET checkout = ?, revision = revision + 1,
       document = json_set(${moved}, '$.revision', revision + 1) WHERE checkout = ?`,
    ...values,
  );
  database.run(`UPDATE stacks SET checkout = ?, document = ${moved} WHERE checkout = ?`, ...values);
  database.run('UPDATE schedules SET checkout = ? WHERE checkout = ?', to, from);
}

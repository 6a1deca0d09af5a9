import { existsSync } from 'node:fs';
import { z } from 'zod';
import { Database } from '../platform/sqlite';

const Jobs = z.array(
  z.object({ id: z.string(), checkout: z.string(), startedAt: z.number(), activeAt: z.number() }),
);
const Checkouts = z.array(z.object({ checkout: z.string() }).transform((row) => row.checkout));

export interface StoreSummary {
  isEmpty: boolean;
  /** Those that have run, the last one first. */
  jobs: z.infer<typeof Jobs>;
  checkouts: string[];
}

/** Reads a store that may be another repository's, so it is neither upgraded nor complained about. */
export function readStoreSummary(file: string): StoreSummary {
  if (!existsSync(file)) return { isEmpty: true, jobs: [], checkouts: [] };
  let database: Database | undefined;
  try {
    database = new Database(file);
    const jobs = database.all(
      `SELECT jobs.id, checkout, min(started_at) AS startedAt, max(coalesce(ended_at, started_at)) AS activeAt
       FROM jobs JOIN attempts ON job_id = jobs.id GROUP BY jobs.id ORDER BY activeAt DESC`,
    );
    const checkouts = Checkouts.parse(
      database.all(
        'SELECT checkout FROM jobs UNION SELECT checkout FROM stacks UNION SELECT checkout FROM schedules',
      ),
    );
    const isEmpty = checkouts.length + database.all('SELECT 1 FROM issues LIMIT 1').length === 0;
    return { isEmpty, jobs: Jobs.parse(jobs), checkouts };
  } catch {
    // Whoever opens it as their own is told what is wrong with it.
    return { isEmpty: false, jobs: [], checkouts: [] };
  } finally {
    database?.close();
  }
}

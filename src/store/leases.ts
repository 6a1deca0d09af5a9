import os from 'node:os';
import { z } from 'zod';
import { isAlive } from '../platform/is-alive';
import type { Database } from '../platform/sqlite';

export const LEASE_MILLISECONDS = 30_000;

const Lease = z.object({
  jobId: z.string(),
  machine: z.string(),
  pid: z.number(),
  renewedAt: z.number(),
});

/** Who runs which job. A lease exists exactly while its job's status is `running`. */
export class LeaseStore {
  constructor(private readonly database: Database) {}

  take(jobId: string, holder: string): void {
    const sql = 'INSERT INTO leases (job_id, holder, machine, pid, renewed_at) VALUES (?, ?, ?, ?, ?)';
    this.database.run(sql, jobId, holder, os.hostname(), process.pid, Date.now());
  }

  renew(holder: string): void {
    this.database.run('UPDATE leases SET renewed_at = ? WHERE holder = ?', Date.now(), holder);
  }

  holds(jobId: string, holder: string): boolean {
    return (
      this.database.all('SELECT 1 FROM leases WHERE job_id = ? AND holder = ?', jobId, holder).length > 0
    );
  }

  /** When the job was last known to run. */
  renewedAt(jobId: string): number | undefined {
    const rows = this.database.all('SELECT renewed_at AS renewedAt FROM leases WHERE job_id = ?', jobId);
    return z.array(Lease.pick({ renewedAt: true })).parse(rows)[0]?.renewedAt;
  }

  /** Others' leases that have run out, or whose process is gone. */
  abandoned(holder: string): z.infer<typeof Lease>[] {
    const sql = 'SELECT job_id AS jobId, machine, pid, renewed_at AS renewedAt FROM leases WHERE holder <> ?';
    return z
      .array(Lease)
      .parse(this.database.all(sql, holder))
      .filter(
        ({ machine, pid, renewedAt }) =>
          renewedAt + LEASE_MILLISECONDS < Date.now() || (machine === os.hostname() && !isAlive(pid)),
      );
  }
}

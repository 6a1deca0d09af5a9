import { z } from 'zod';
import { Instruction } from '../protocol/job-view';
import type { Database } from '../platform/sqlite';

const Rows = z.array(Instruction.extend({ isRead: z.coerce.boolean() }));

/** What the user has told a job while it worked. */
export class InstructionStore {
  constructor(private readonly database: Database) {}

  add(jobId: string, text: string): void {
    this.database.run('INSERT INTO instructions (job_id, text) VALUES (?, ?)', jobId, text);
  }

  /** Oldest first. */
  list(jobId: string): Instruction[] {
    const sql = 'SELECT id, text, is_read AS isRead FROM instructions WHERE job_id = ? ORDER BY id';
    return Rows.parse(this.database.all(sql, jobId));
  }

  unread(jobId: string): Instruction[] {
    return this.list(jobId).filter(({ isRead }) => !isRead);
  }

  /** One that a model has read stays. */
  withdraw(jobId: string, id: number): void {
    this.database.run('DELETE FROM instructions WHERE job_id = ? AND id = ? AND NOT is_read', jobId, id);
  }

  markRead(instructions: Instruction[]): void {
    for (const { id } of instructions)
      this.database.run('UPDATE instructions SET is_read = TRUE WHERE id = ?', id);
  }
}

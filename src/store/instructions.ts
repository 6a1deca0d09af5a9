import { z } from 'zod';
import type { Instruction } from '../domain/view';
import type { Database } from '../platform/sqlite';

const Rows = z.array(z.object({ id: z.int(), text: z.string(), isRead: z.coerce.boolean() }));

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

  markRead(instructions: Instruction[]): void {
    for (const { id } of instructions)
      this.database.run('UPDATE instructions SET is_read = TRUE WHERE id = ?', id);
  }
}

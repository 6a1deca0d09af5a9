import { ChatTurn } from '../domain/stack/chat';
import type { Database } from '../platform/sqlite';
import { documents } from './columns';

const Turns = documents(ChatTurn);

/** The questions about jobs' changes, with their answers. */
export class QuestionStore {
  constructor(private readonly database: Database) {}

  add(jobId: string, turn: ChatTurn): void {
    const sql = 'INSERT INTO job_questions (id, job_id, document) VALUES (?, ?, ?)';
    this.database.run(sql, turn.id, jobId, JSON.stringify(turn));
  }

  /** One whose job was discarded meanwhile stays gone. */
  update(turn: ChatTurn): void {
    this.database.run('UPDATE job_questions SET document = ? WHERE id = ?', JSON.stringify(turn), turn.id);
  }

  /** Oldest first. */
  list(jobId: string): ChatTurn[] {
    const sql = 'SELECT document FROM job_questions WHERE job_id = ? ORDER BY rowid';
    return Turns.parse(this.database.all(sql, jobId));
  }
}

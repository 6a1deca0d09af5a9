import { badInput } from '../domain/problem';
import { Run } from '../domain/proof/proof';
import type { Database } from '../platform/sqlite';
import { documents } from './columns';

const Documents = documents(Run);

/** The project's commands: which the user has allowed, and what each run printed. */
export class RunStore {
  constructor(private readonly database: Database) {}

  allow(commands: string[]): void {
    for (const command of commands)
      this.database.run('INSERT OR IGNORE INTO allowed_commands VALUES (?)', command);
  }

  isAllowed(command: string): boolean {
    return this.database.all('SELECT 1 FROM allowed_commands WHERE command = ?', command).length > 0;
  }

  save(jobId: string, run: Run): void {
    const document = JSON.stringify({ ...run, tests: undefined });
    this.database.run(
      'INSERT OR REPLACE INTO runs (job_id, id, document) VALUES (?, ?, ?)',
      jobId,
      run.id,
      document,
    );
  }

  get(jobId: string, id: string): Run {
    const sql = 'SELECT document FROM runs WHERE job_id = ? AND id = ?';
    const [run] = Documents.parse(this.database.all(sql, jobId, id));
    if (!run) throw badInput('The output of that run is not stored. Run the tests again to see it.');
    return run;
  }
}

import { listAttempts } from '../app/jobs/read';
import type { Project } from '../app/project';
import { listToolRows } from '../app/jobs/view';
import type { Attempt } from '../domain/job/attempt';
import { toolEventsOf, type ToolRow } from '../protocol/tool-row';
import { colours, say } from './terminal';

/** Prints a line for each of a job's tool calls that ends from now on. */
export class ToolLines {
  private events: number;
  /** Those of the latest reply that made any. */
  private latest: ToolRow[] = [];

  constructor(
    private readonly project: Project,
    private readonly jobId: string,
  ) {
    this.events = toolEventsOf(listAttempts(project, jobId));
    this.read();
  }

  /** Whether this is the title of a call that is yet to get its line. */
  isPending(title: string): boolean {
    return this.latest.some((row) => !row.outcome && row.title === title);
  }

  update(attempts: Attempt[]): void {
    const events = toolEventsOf(attempts);
    if (events === this.events) return;
    this.events = events;
    for (const { title, outcome } of this.read()) {
      if (outcome)
        say(
          `  ${outcome.failed ? '✗' : '✓'} ${title}: ${outcome.text}`,
          outcome.failed ? colours.red : undefined,
        );
    }
  }

  /** Returns the rows that had not ended when it last read. */
  private read(): ToolRow[] {
    const known = this.latest;
    const rows = listToolRows(this.project, this.jobId, known[0]?.callId);
    this.latest = rows.filter(({ callId }) => callId === rows.at(-1)?.callId);
    return rows.filter((_, position) => !known[position]?.outcome);
  }
}

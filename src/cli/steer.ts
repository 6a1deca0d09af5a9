import { listInstructions, getJob } from '../app/jobs/read';
import { instruct } from '../app/jobs/actions/steering';
import type { Project } from '../app/project';
import { problemOf } from '../domain/problem';
import { shorten } from '../domain/text';
import { actionsFor } from '../engine/machine';
import { colours, say } from './terminal';
import { TypedLines } from './typed-lines';

const QUOTED_CHARACTERS = 60;

/** Passes the lines that are typed while a job works to its model, and says when that has read them. */
export class Steering {
  private readonly lines = new TypedLines((line) => void this.send(line));
  private unread: number[] = [];
  private hasExplained = false;

  constructor(
    private readonly project: Project,
    private readonly jobId: string,
  ) {
    project.events.on('changed', this.tellOfRead);
  }

  /** Does nothing unless a model of the job's is about to work. */
  listen(): void {
    const job = getJob(this.project, this.jobId);
    if (!actionsFor(job).includes('instruct') || job.cursor.stage === 'recheck') return;
    if (!this.lines.start() || this.hasExplained) return;
    this.hasExplained = true;
    say('To tell the model something while it works, type it and press Enter.', colours.dim);
  }

  /** Frees the keyboard for a prompt, which must not get the rest of a line that is being typed. */
  async pause(): Promise<void> {
    if (this.lines.unsent)
      say('The job is waiting for your input. First send your line, or clear it.', colours.dim);
    await this.lines.finished();
    this.lines.stop();
  }

  close(): void {
    const { unsent } = this.lines;
    this.lines.stop();
    this.project.events.off('changed', this.tellOfRead);
    if (unsent) say(`Not sent: ${unsent}`, colours.yellow);
  }

  /** The machine is not asked: a line that was begun while the job worked counts, even if it has stopped since. */
  private async send(line: string): Promise<void> {
    const { project, jobId } = this;
    try {
      const action = { type: 'instruct', instruction: line.trim() } as const;
      while (!(await instruct(project, getJob(project, jobId), action)));
      this.unread = listInstructions(project, jobId)
        .filter(({ isRead }) => !isRead)
        .map(({ id }) => id);
      say('  Sent. The model reads it before its next reply.', colours.dim);
    } catch (error) {
      say(`  Not sent. ${problemOf(error).message}`, colours.yellow);
    }
  }

  private readonly tellOfRead = () => {
    if (this.unread.length === 0) return;
    for (const { id, text, isRead } of listInstructions(this.project, this.jobId)) {
      if (!isRead || !this.unread.includes(id)) continue;
      this.unread = this.unread.filter((other) => other !== id);
      say(`  The model has read: ${shorten(text, QUOTED_CHARACTERS)}`, colours.dim);
    }
  };
}

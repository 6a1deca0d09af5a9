import path from 'node:path';
import * as vscode from 'vscode';
import { getJob } from '../../app/jobs/read';
import { offeredChanges } from '../../app/jobs/changes';
import { openWorktree } from '../../app/jobs/open-worktree';
import { checkPath } from './checked-path';
import type { Visit } from './presenter';

/** The files of a job's reproduction. The user's checkout has them only once they are accepted. */
export class ReproductionFiles {
  constructor(
    private readonly visit: Visit,
    private readonly jobId: string,
  ) {}

  /** Whether the job wrote a test into this file. */
  includes(name: string): boolean {
    const { reproduction } = this.job.work;
    return (
      reproduction !== undefined && reproduction.source !== 'existing' && reproduction.paths.includes(name)
    );
  }

  /** As a hunk if it is waiting for review, else in the worktree. */
  async read(name: string): Promise<void> {
    const { host, project } = this.visit;
    const hunk = (await offeredChanges(this.job)).find((change) => change.path === name)?.hunks[0];
    await (hunk ? host.hunks.show(project, this.jobId, hunk.id) : this.openInWorktree(name));
  }

  async edit(): Promise<void> {
    for (const name of this.paths) await this.openInWorktree(name);
  }

  /** Only what is on disk can be adopted. */
  async save(): Promise<void> {
    const { folder } = this.visit.project.worktreeOf(this.job);
    const files = this.paths.map((name) => vscode.Uri.file(path.join(folder, name)).toString());
    for (const document of vscode.workspace.textDocuments) {
      if (document.isDirty && files.includes(document.uri.toString())) await document.save();
    }
  }

  private get job() {
    return getJob(this.visit.project, this.jobId);
  }

  private get paths(): string[] {
    return this.job.work.reproduction?.paths ?? [];
  }

  private async openInWorktree(name: string): Promise<void> {
    const folder = await openWorktree(this.visit.project, this.jobId);
    await checkPath(folder, name);
    await this.visit.openBeside(vscode.Uri.file(path.join(folder, name)));
  }
}

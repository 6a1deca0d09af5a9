import { changedPaths, commitPathsFrom, patchBetween } from '../git/changes';
import { commitTree, keepCommit } from '../git/commits';
import { overlay } from '../git/overlay';
import type { Worktree } from '../git/worktree';

/** A job's worktree while a model works in it. Each change is a commit at once, so none is lost if the step stops. */
export class Workspace {
  /** The commit with the files as they are now. */
  commit: string;

  constructor(
    private readonly job: { id: string; root: string; worktree: Worktree },
    readonly start: string,
  ) {
    this.commit = start;
  }

  get folder(): string {
    return this.job.worktree.folder;
  }

  /** The job's branch stays where it is. */
  async goTo(commit: string): Promise<void> {
    await this.job.worktree.visit(commit);
    this.commit = commit;
  }

  /** Commits what was just written to these paths, and returns the diff. */
  async record(paths: string[]): Promise<string> {
    const before = this.commit;
    this.commit = await this.job.worktree.commit(paths, 'Work in progress');
    return patchBetween(this.job.root, before, this.commit, {});
  }

  /** Takes these paths as `source`, a tree or commit, has them. */
  async take(source: string, paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    const tree = await overlay(this.job.root, this.commit, source, paths);
    await this.goTo(await this.keep(await commitTree(this.job.root, tree, this.commit, 'Work in progress')));
  }

  undo(paths: string[]): Promise<void> {
    return this.take(this.start, paths);
  }

  changedPaths(): Promise<string[]> {
    return changedPaths(this.job.root, this.start, this.commit);
  }

  /** All of the step's changes as one commit, as far as hunks can show them. */
  async squash(message: string): Promise<string> {
    const { root } = this.job;
    return this.keep(
      await commitPathsFrom(root, this.start, this.commit, await this.changedPaths(), message),
    );
  }

  private async keep(commit: string): Promise<string> {
    await keepCommit(this.job.root, this.job.id, commit);
    return commit;
  }
}

import { badInput } from '../../domain/problem';
import { commitTree, keepCommit, snapshotTree, treeOf } from '../../git/commits';
import { git } from '../../git/run';
import { snapshotForCommit } from '../../git/snapshot';
import { Worktree } from '../../git/worktree';

/** A checkout of a stack's own: where the user works by hand, where it is indexed, or where it is merged from. */
export class StackWorktree {
  constructor(
    private readonly root: string,
    readonly folder: string,
    private readonly stackId: string,
  ) {}

  /** Checks out `branch`, which is at `commit`. Returns the ref that holds what was uncommitted there, if anything did. */
  open(branch: string, commit: string): Promise<string | undefined> {
    return this.on(branch).moveTo(commit);
  }

  /** Checks out `commit`, detached. Uncommitted changes are dropped. */
  async resetTo(commit: string): Promise<void> {
    await ((await this.head()) ? this.on('').visit(commit) : this.on('').create(commit));
  }

  head(): Promise<string | undefined> {
    return this.on('').head();
  }

  /** Commits what the user left uncommitted, and detaches HEAD. Undefined if the folder is gone. */
  async collect(message: string): Promise<string | undefined> {
    const head = await this.head();
    if (!head) return undefined;
    if (await git(this.folder, ['ls-files', '--unmerged']))
      throw badInput(`A merge is unfinished in ${this.folder}. Resolve its conflicts or abort it first.`);
    const tree = await snapshotForCommit(this.folder);
    const commit =
      tree === (await treeOf(this.folder, head)) ? head : await commitTree(this.folder, tree, head, message);
    await keepCommit(this.root, this.stackId, commit);
    // No file is written, so a save that happens just now is not lost.
    await git(this.folder, ['update-ref', '--no-deref', 'HEAD', commit]);
    await git(this.folder, ['reset', '-q']);
    return commit;
  }

  /** Whether it holds anything but `commit`. */
  async differsFrom(commit: string): Promise<boolean> {
    if (!(await this.head())) return false;
    return (await snapshotTree(this.folder)) !== (await treeOf(this.root, commit));
  }

  saveManualChanges(): Promise<string[]> {
    return this.on('').saveManualChanges();
  }

  remove(): Promise<void> {
    return this.on('').removeFolder();
  }

  private on(branch: string): Worktree {
    return new Worktree(this.root, this.folder, { id: this.stackId, branch });
  }
}

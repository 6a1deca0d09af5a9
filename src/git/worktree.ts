import { existsSync } from 'node:fs';
import { chmod, mkdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { failure, problemOf } from '../domain/problem';
import { changedPaths } from './changes';
import {
  commitTree,
  FOR_A_TEST_RUN,
  forgetCommits,
  keepCommit,
  refsOf,
  snapshotTree,
  treeOf,
} from './commits';
import { unlinkTools } from './hook-tools';
import { newExecutables } from './modes';
import { overlay } from './overlay';
import { gitFolderOf, resolveCommit } from './repository';
import { git, gitFields } from './run';
import { clearAbandonedStaging, gitLocking, unlockRef } from './staging';

const BY_HAND = 'Changes made by hand';

/** A job's own checkout and branch. Nothing exists on disk until `moveTo` is called. */
export class Worktree {
  constructor(
    private readonly root: string,
    readonly folder: string,
    private readonly job: { id: string; branch: string },
  ) {}

  /**
   * Checks out exactly `commit`; ignored files stay. Manual changes are first saved, and the ref that contains them is
   * returned.
   */
  async moveTo(commit: string): Promise<string | undefined> {
    let saved: string | undefined;
    if (await this.exists()) saved = await this.saveChangesByHand();
    else await this.create(commit);
    await this.restore(commit);
    return saved;
  }

  /** The same, but what lies there is our own leftovers and is dropped. */
  async restore(commit: string): Promise<void> {
    await this.checkOut(
      (await this.branchIsUsedElsewhere()) ? ['--detach', commit] : ['-B', this.job.branch, commit],
    );
  }

  /** Checks out `commit` for a test run, leaving the branch where it is. */
  visit(commit: string): Promise<void> {
    return this.checkOut(['--detach', commit]);
  }

  /** Commits these paths, and only these, as they are in the worktree. */
  async commit(paths: string[], message: string): Promise<string> {
    const input = paths.map((name) => `${name}\0`).join('');
    await git(
      this.folder,
      ['-c', 'core.safecrlf=false', 'update-index', '--add', '--remove', '-z', '--stdin'],
      { input },
    );
    await this.keepModesOfRenamed(paths);
    const commit = await commitTree(this.folder, await git(this.folder, ['write-tree']), 'HEAD', message);
    await keepCommit(this.root, this.job.id, commit);
    await git(this.folder, ['update-ref', 'HEAD', commit]);
    return commit;
  }

  /** Its HEAD, if it exists. */
  async head(): Promise<string | undefined> {
    return (await this.exists()) ? git(this.folder, ['rev-parse', 'HEAD']) : undefined;
  }

  /** Saves all manual changes, committed or not, under refs that outlive the job. Returns them. */
  async saveManualChanges(): Promise<string[]> {
    const { root, job } = this;
    if (await this.exists()) await this.saveChangesByHand();
    const rows = await git(root, ['for-each-ref', '--format=%(objectname) %(subject)', refsOf(job.id)]);
    const commits = rows
      .split('\n')
      .filter((row) => row.endsWith(` ${BY_HAND}`))
      .map((row) => row.slice(0, row.indexOf(' ')));
    const tip = job.branch && (await resolveCommit(root, `refs/heads/${job.branch}`));
    if (tip && !(await git(root, ['for-each-ref', '--contains', tip, refsOf(job.id)]))) commits.push(tip);
    const refs = new Map(
      commits.map((commit) => [`refs/fixwright-kept/${job.id}-${commit.slice(0, 7)}`, commit]),
    );
    for (const [ref, commit] of refs) await git(root, ['update-ref', ref, commit]);
    return [...refs.keys()];
  }

  /** Removes the folder, the branch and the job's private commits. */
  async remove(): Promise<void> {
    await this.removeCheckout();
    await forgetCommits(this.root, this.job.id);
  }

  /** Removes the folder and the branch. The private commits stay, so the job can still be shown. */
  async removeCheckout(): Promise<void> {
    await this.removeFolder();
    await clearAbandonedStaging(this.root);
    const locked = [`refs/heads/${this.job.branch}`, 'packed-refs', 'config'];
    await gitLocking(this.root, locked, ['branch', '-q', '-D', this.job.branch], { accept: [1] });
  }

  async removeFolder(): Promise<void> {
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
    // Not `worktree prune`: that would also forget the user's own worktrees on an unplugged disk.
    await git(this.root, ['worktree', 'remove', '--force', '--force', this.folder], { accept: [128] });
  }

  private async keepModesOfRenamed(paths: string[]): Promise<void> {
    const { folder } = this;
    if (paths.every((name) => existsSync(path.join(folder, name)))) return;
    const [head, tree] = [await git(folder, ['rev-parse', 'HEAD']), await git(folder, ['write-tree'])];
    for (const name of await newExecutables(folder, head, tree, paths)) {
      await chmod(path.join(folder, name), 0o755);
      await git(folder, ['-c', 'core.safecrlf=false', 'update-index', '--chmod=+x', '--', name]);
    }
  }

  private async checkOut(target: string[]): Promise<void> {
    await git(this.folder, ['checkout', '-q', '--force', '--no-recurse-submodules', ...target]);
    await git(this.folder, ['clean', '-q', '--force', '-d']);
  }

  private async exists(): Promise<boolean> {
    if (!existsSync(path.join(this.folder, '.git'))) return false;
    return (await git(this.folder, ['rev-parse', '--verify', '-q', 'HEAD'], { accept: [1, 128] })) !== '';
  }

  /** Recreates the folder, on no branch. */
  async create(commit: string): Promise<void> {
    try {
      await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
      await mkdir(path.dirname(this.folder), { recursive: true });
      await git(this.root, ['worktree', 'add', '-q', '--force', '--force', '--detach', this.folder, commit]);
    } catch (error) {
      throw failure(
        `The worktree could not be created at ${this.folder}: ${problemOf(error).message}. ` +
          'Your files are untouched. Check the disk space and permissions there, then try again or resume the job.',
      );
    }
  }

  private async saveChangesByHand(): Promise<string | undefined> {
    // Only the holder of the job's lease runs git here, so a lock is what a killed process left.
    const gitFolder = await gitFolderOf(this.folder);
    for (const lock of ['index.lock', 'HEAD.lock', 'ORIG_HEAD.lock'])
      await rm(path.join(gitFolder, lock), { force: true });
    await unlockRef(this.folder, `refs/heads/${this.job.branch}`);
    await unlinkTools(this.folder, gitFolder);

    const head = await git(this.folder, ['rev-parse', 'HEAD']);
    const tree = await snapshotTree(this.folder);
    if ((await git(this.folder, ['log', '-1', '--no-show-signature', '--format=%s'])) === FOR_A_TEST_RUN)
      return this.saveBesideTestRun(head, tree);
    const isOurs = await git(this.root, ['for-each-ref', '--points-at', head, refsOf(this.job.id)]);
    if (isOurs && tree === (await treeOf(this.folder, head))) return undefined;
    return keepCommit(this.root, this.job.id, await commitTree(this.folder, tree, head, BY_HAND));
  }

  /** A kill has left the worktree on a mutant, which must not be saved as the user's. */
  private async saveBesideTestRun(head: string, tree: string): Promise<string | undefined> {
    const paths = await changedPaths(this.folder, head, tree);
    if (paths.length === 0) return undefined;
    const kept = await overlay(this.folder, `${head}^`, tree, paths);
    return keepCommit(this.root, this.job.id, await commitTree(this.folder, kept, `${head}^`, BY_HAND));
  }

  // If the user has checked the branch out themselves, moving it would change their checkout.
  private async branchIsUsedElsewhere(): Promise<boolean> {
    const [user] = await gitFields(this.root, [
      'for-each-ref',
      '--format=%(worktreepath)%00',
      `refs/heads/${this.job.branch}`,
    ]);
    if (!user) return false;
    return (await realpath(user).catch(() => user)) !== (await realpath(this.folder));
  }
}

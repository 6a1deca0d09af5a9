import { treeOf } from '../../git/commits';
import { resolveRange } from '../../git/range';
import { currentBranch } from '../../git/repository';
import { git } from '../../git/run';
import { treeOnDisk } from '../jobs/kept-tree';

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

/** Where the user's change may start. */
export interface ChangeBases {
  hasUncommitted: boolean;
  /** The branch that theirs goes into, if it lacks some of their commits. */
  branch?: { name: string; commits: number };
}

const rowsOf = (text: string) => text.split('\n').filter(Boolean);

/** What the GitHub Pull Requests extension, `gh` and the editor's git extension have noted as a branch's base. */
async function notedBases(root: string, branch: string): Promise<string[]> {
  const read = (key: string) => git(root, ['config', '--get', `branch.${branch}.${key}`], { accept: [1] });
  const [pullRequest, gh, editor] = await Promise.all([
    read('github-pr-base-branch'),
    read('gh-merge-base'),
    read('vscode-merge-base'),
  ]);
  const names = [pullRequest.replace(/^[^#]*#[^#]*#/, ''), gh, editor.replace(/^[^/]*\//, '')];
  // A branch that was checked out from a remote is noted as its own base.
  return names.filter((name) => name && name !== branch);
}

async function baseBranch(root: string): Promise<ChangeBases['branch']> {
  const [own, remotes, listing] = await Promise.all([
    currentBranch(root),
    git(root, ['remote']).then(rowsOf),
    git(root, ['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes']),
  ]);
  const refs = new Map(rowsOf(listing).map((row) => [row.split(' ')[0], row.split(' ')[1]]));
  const folders = remotes.map((remote) => `refs/remotes/${remote}/`);
  const defaults = folders.flatMap((folder) => refs.get(`${folder}HEAD`)?.slice(folder.length) ?? []);

  for (const name of [...(own ? await notedBases(root, own) : []), ...defaults, ...USUAL_DEFAULTS]) {
    const copies = [...folders, 'refs/heads/'].map((folder) => folder + name).filter((ref) => refs.has(ref));
    if (copies.length === 0) continue;
    const counted = await Promise.all(
      copies
        .filter((ref) => ref !== `refs/heads/${own ?? ''}`)
        .map(async (ref) => ({
          name: ref.replace(/^refs\/\w+\//, ''),
          commits: Number(await git(root, ['rev-list', '--count', `${ref}..HEAD`, '--'])),
        })),
    );
    // A copy that lags behind would add other people's commits to the change.
    const [nearest] = counted.sort((a, b) => a.commits - b.commits);
    return nearest?.commits ? nearest : undefined;
  }
  return undefined;
}

/** Asks only git, so nothing leaves the machine. */
export async function findChangeBases(root: string): Promise<ChangeBases> {
  const { head } = await resolveRange(root, 'HEAD');
  const [committed, saved, branch] = await Promise.all([
    treeOf(root, head),
    treeOnDisk(root),
    baseBranch(root),
  ]);
  return { hasUncommitted: committed !== saved, branch };
}

import { badInput } from '../domain/problem';
import { mergeBase, resolveCommit } from './repository';
import { git } from './run';

const FETCH_MORE =
  'This is a shallow clone: fetch more history with "git fetch --unshallow", or in GitHub Actions with "fetch-depth: 0".';

/** The commits between which a change lies: `head`, and the last one that it shares with `base`. */
export async function resolveRange(
  root: string,
  base: string,
  head = 'HEAD',
): Promise<{ base: string; head: string }> {
  const isShallow = (await git(root, ['rev-parse', '--is-shallow-repository'])) === 'true';
  const resolve = async (name: string) => {
    const commit = /^[^-\s]/.test(name) && (await resolveCommit(root, name).catch(() => undefined));
    if (commit) return commit;
    if (!(await resolveCommit(root, 'HEAD')))
      throw badInput('This repository has no commit yet. Commit your files once, then try again.');
    const remedy = isShallow
      ? FETCH_MORE
      : 'Name a branch, a tag or a commit, such as main or HEAD~1, and fetch it first if it is remote.';
    throw badInput(`"${name}" is not a revision of this repository. ${remedy}`);
  };
  const [from, to] = [await resolve(base), await resolve(head)];
  const shared = await mergeBase(root, from, to);
  if (shared) return { base: shared, head: to };
  const remedy = isShallow ? FETCH_MORE : 'Name the branch or commit that the change started from.';
  throw badInput(`"${base}" and "${head}" have no commit in common. ${remedy}`);
}

import { failure } from '../domain/problem';
import { currentBranch } from './repository';
import { git, gitFields } from './run';
import { gitAsUser, GitCommandError } from './user';

/** A repository to fetch from or push to. */
export interface GitRemote {
  /** A remote's name, or an address. */
  address: string;
  /** Used if the user's own credentials fail, and sent only to addresses under `origin`. */
  login?: { origin: string; token: string };
  signal?: AbortSignal;
}

const NOT_LET_IN =
  /Authentication failed|could not read (Username|Password)|error: 40[13]|Repository not found/;

// In the environment, because every user of the machine can read a command line.
function withLogin({ origin, token }: NonNullable<GitRemote['login']>): Record<string, string> {
  const key = `http.${origin}/.extraHeader`;
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  // The empty value drops any such header that is configured already.
  const settings = ['', header].flatMap((value, index): [string, string][] => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(settings), GIT_CONFIG_COUNT: String(first + 2) };
}

async function transfer(root: string, { login, signal }: GitRemote, args: string[]) {
  const own = await gitAsUser(root, args, { signal, env: login && { GCM_INTERACTIVE: 'never' } });
  if (!own.failed || !login || !NOT_LET_IN.test(own.output)) return own;
  return gitAsUser(root, args, { signal, env: withLogin(login) });
}

/** Fetches a branch into `ref` alone, and returns its commit; undefined if there is no such branch. */
export async function fetchBranch(root: string, end: GitRemote, branch: string, ref: string) {
  const quietly = [
    '-q',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--no-prune',
    '--refmap=',
  ];
  const refspec = `+refs/heads/${branch}:${ref}`;
  const { failed, output } = await transfer(root, end, ['fetch', ...quietly, '--', end.address, refspec]);
  if (!failed) return git(root, ['rev-parse', ref]);
  if (output.includes("couldn't find remote ref")) return undefined;
  throw failure(
    `git could not fetch ${branch}. Check your connection and access, then try again.\n${output}`,
  );
}

/** Never forces, and sends nothing but `commit` with its history. */
export async function pushBranch(
  root: string,
  end: GitRemote,
  commit: string,
  branch: string,
): Promise<void> {
  const args = ['push', '-q', '--no-follow-tags', '--recurse-submodules=no', '--', end.address];
  const { failed, output } = await transfer(root, end, [...args, `${commit}:refs/heads/${branch}`]);
  if (!failed) return;
  const kept = `git could not push ${branch}. The commit is kept for your next try.`;
  if (/workflows?. (scope|permission)/.test(output))
    throw failure(
      `${kept} It changes a workflow, which this token cannot do: use one that may write workflows, or save the patch and push it yourself.\n${output}`,
    );
  if (NOT_LET_IN.test(output))
    throw failure(`${kept} Check that your account or token may push there.\n${output}`);
  if (output.includes('[remote rejected]'))
    throw new GitCommandError(
      'remote',
      `${kept} If the remote has a rule for branch names or commit messages, change those; the branchPattern setting names future branches.`,
      output,
    );
  throw failure(`${kept}\n${output}`);
}

/** The branch of `remote` that the user's branch follows, if it follows one there. */
export async function followedBranch(root: string, remote: string): Promise<string | undefined> {
  const branch = await currentBranch(root);
  if (!branch) return undefined;
  const format = '--format=%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream:track)%00';
  const [name, ref, track] = await gitFields(root, ['for-each-ref', format, `refs/heads/${branch}`]);
  return name === remote && track !== '[gone]' ? ref?.replace(/^refs\/heads\//, '') : undefined;
}

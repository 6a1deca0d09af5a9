import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { failure, ProblemError } from '../domain/problem';
import { redact } from '../domain/redact';
import { withTools } from './hook-tools';
import { git, gitProgram } from './run';

const ANOTHER_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|PREFIX|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))$/i;
const KEYS = /^(GH_TOKEN|GITHUB_TOKEN|CI_JOB_TOKEN|(GITLAB|GITEA|FORGEJO)_TOKEN\w*|\w+_API_KEY)$/i;
const MISSING_FILE = /not found|no such file|ENOENT|cannot find|no module named/i;
const SHOWN_CHARACTERS = 4000;

/** `advice` is one line, and `output` is what the hook or the remote printed. */
export class GitCommandError extends ProblemError {
  constructor(
    readonly by: 'hook' | 'remote',
    advice: string,
    output: string,
  ) {
    super({ kind: 'failure', message: `${advice}\n${output}` });
  }
}

interface UserGitOptions {
  input?: string;
  /** `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
}

/** Runs git as the user would: with their identity, signer, credentials and hooks. `output` is fit to show. */
export async function gitAsUser(folder: string, args: string[], { input, env, signal }: UserGitOptions = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !ANOTHER_REPOSITORY.test(name));
  const { failed, stdout, all } = await execa(await gitProgram(), ['-c', 'core.longpaths=true', ...args], {
    cwd: folder,
    input: input ?? '',
    env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en', ...env },
    extendEnv: false,
    cancelSignal: signal,
    all: true,
    reject: false,
  });
  signal?.throwIfAborted();
  return { failed, stdout, output: redact(stripVTControlCharacters(all)).trim().slice(-SHOWN_CHARACTERS) };
}

/** A worktree of ours, in which commits are made for the user's checkout at `root`. */
export interface CommitContext {
  root: string;
  folder: string;
  signal?: AbortSignal;
}

async function record(
  { root, folder, signal }: CommitContext,
  args: string[],
  input?: string,
): Promise<string> {
  // Hook managers name a folder that git ignores, which a worktree therefore lacks.
  const hooks = path.resolve(root, (await gitAsUser(root, ['rev-parse', '--git-path', 'hooks'])).stdout);
  // A hook may run tests that a model wrote.
  const keys = Object.keys(process.env).filter((name) => KEYS.test(name));
  // `uv run` would point the user's virtual environment at the worktree.
  const env = { ...Object.fromEntries(keys.map((name) => [name, undefined])), UV_NO_SYNC: '1' };
  const attempt = () => gitAsUser(folder, ['-c', `core.hooksPath=${hooks}`, ...args], { input, env, signal });
  const { failed, output } = await withTools(root, folder, async () => {
    const first = await attempt();
    if (!first.failed || args[0] !== 'commit' || !(await git(folder, ['diff', '--name-only']))) return first;
    // A formatter's hook fixes the files and fails, and expects them to be added and committed again.
    await git(folder, ['add', '--update']);
    return attempt();
  });
  if (failed)
    throw new GitCommandError(
      'hook',
      'git could not commit, possibly because a hook or signing failed. Your files and the change are untouched. ' +
        (MISSING_FILE.test(output)
          ? 'Hooks run in a worktree, which has your installed packages but no other ignored file; if one needs more, apply the change to your files and commit it yourself.'
          : 'If the message was refused, reword it. If the code was, send this output to the coder.'),
      output,
    );
  return git(folder, ['rev-parse', 'HEAD']);
}

/** Commits `tree` on the worktree's HEAD. A hook may change the files or the message. */
export async function commitAsUser(
  context: CommitContext,
  tree: string,
  message: string,
  more: string[] = [],
): Promise<string> {
  await git(context.folder, ['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
  return record(context, ['commit', '-q', '--cleanup=whitespace', '--file=-', ...more], message);
}

/** Makes `commit` the second parent of the next commit in the worktree, whose files the caller gives. */
export async function beginMerge({ folder }: CommitContext, commit: string): Promise<void> {
  const { failed, output } = await gitAsUser(folder, [
    'merge',
    '-q',
    '--strategy=ours',
    '--no-ff',
    '--no-commit',
    '--no-squash',
    commit,
  ]);
  if (failed) throw failure(`git could not merge ${commit.slice(0, 7)}.\n${output}`);
}

/** Merges `commit`, with a merge commit, into the worktree's HEAD. */
export const mergeAsUser = (context: CommitContext, commit: string, message: string) =>
  record(context, ['merge', '-q', '--no-ff', '--commit', '--no-squash', '--no-edit', '-m', message, commit]);

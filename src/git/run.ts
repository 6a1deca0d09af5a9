import os from 'node:os';
import { simpleGit } from 'simple-git';
import { failure } from '../domain/problem';
import { findProgram } from '../platform/find-program';

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** Exit codes that are answers rather than failures. */
  accept?: number[];
}

// Variables that say how git is set up. Any other GIT_* could point it at another repository.
const SET_UP_VARIABLES = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|CEILING_DIRECTORIES)$/i;

const NOT_FOUND = 'git was not found. Install it and put it on PATH.';

function environment(more: Record<string, string>): Record<string, string | undefined> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_/i.test(name) || SET_UP_VARIABLES.test(name),
  );
  // Optional locks would let a read rewrite the user's index.
  return {
    ...Object.fromEntries(inherited),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    ...more,
  };
}

let found: { searchPath: string | undefined; program: string } | undefined;

/** git's full path. */
export async function gitProgram(): Promise<string> {
  const searchPath = process.env.PATH;
  if (found && found.searchPath === searchPath) return found.program;
  // A batch file of that name could not be started without a shell.
  const program = await findProgram(process.platform === 'win32' ? 'git.exe' : 'git');
  if (!program) throw failure(NOT_FOUND);
  found = { searchPath, program };
  return program;
}

/** Runs git in `folder` with no hooks, and returns what it printed. Any unexpected exit code throws. */
export async function gitBytes(folder: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const env = environment(options.env ?? {});
  let output = Buffer.alloc(0);
  let problem: string | undefined;
  const git = simpleGit({
    baseDir: folder,
    binary: await gitProgram(),
    // Its folder may have brackets or accents in its name. No shell reads it.
    unsafe: { allowUnsafeCustomBinary: true },
    config: [`core.hooksPath=${os.devNull}`, 'core.fsmonitor=false', 'core.longpaths=true'],
    allowConfig: [
      'core.hooksPath',
      'core.fsmonitor',
      'core.longpaths',
      'core.sparseCheckout',
      'core.ignoreStat',
    ],
    allowEnvironment: Object.keys(env).filter((name) => name !== 'GIT_CONFIG_PARAMETERS'),
    completion: { onClose: true, onExit: false },
    input: () => options.input,
    // simple-git takes a silent non-zero exit for success and decodes all output, so both are read here.
    errors: (_error, { exitCode, stdOut, stdErr }) => {
      output = Buffer.concat(stdOut);
      if (exitCode !== 0 && !options.accept?.includes(exitCode)) {
        problem = Buffer.concat(stdErr).toString().trim() || `exit code ${exitCode}`;
      }
      return undefined;
    },
  });
  // simple-git sleeps 50 ms after a command that printed nothing, though it has already waited for the pipes to close.
  git.outputHandler((_command, stdout) => stdout.once('end', () => stdout.emit('data', Buffer.alloc(0))));
  await git.env(env).raw(args);
  if (problem === undefined) return output;
  if (/spawn .* ENOENT/.test(problem)) {
    found = undefined;
    throw failure(NOT_FOUND);
  }
  throw failure(
    `git ${args.find((word, index) => word !== '-c' && args[index - 1] !== '-c') ?? ''} failed: ${problem}`,
  );
}

/** The output as text, without its last line break. */
export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(folder, args, options)).toString().replace(/\n$/, '');
}

/** The fields of a command run with `-z`. */
export async function gitFields(folder: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await gitBytes(folder, args, options)).toString().split('\0').slice(0, -1);
}

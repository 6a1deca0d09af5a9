import path from 'node:path';
import { isSecretFile } from '../../domain/redact';
import { git, gitFields } from '../../git/run';
import { containsSecret, type Access } from './access';

/** What a command in `worktree` needs of the project. It reads the checkout, where its dependencies are linked from. */
export async function projectAccess(place: {
  checkout: string;
  worktree: string;
  stateFolder: string;
}): Promise<Pick<Access, 'writable' | 'readable'> & { secrets: string[]; envFiles: string[] }> {
  const { checkout, worktree, stateFolder } = place;
  const list = (...options: string[]) =>
    gitFields(checkout, ['ls-files', '-z', '--exclude-standard', ...options]);
  const [files, ignored, common] = await Promise.all([
    list('--cached', '--others'),
    list('--others', '--ignored', '--directory'),
    git(checkout, ['rev-parse', '--path-format=absolute', '--git-common-dir']),
  ]);
  const secrets = [...files, ...ignored].filter(isSecretFile);
  const config = path.join(common, 'config');
  return {
    writable: [worktree],
    // Our own git runs outside the sandbox, and would follow a changed `.git` to another configuration.
    readable: [checkout, common, path.join(stateFolder, 'dependencies'), path.join(worktree, '.git')],
    // The worktree's own, which tests may need and a model does not.
    envFiles: secrets.filter((name) => /\.env[^/]*$/i.test(name)).map((name) => path.join(worktree, name)),
    secrets: [
      ...secrets.map((name) => path.join(checkout, name)),
      ...((await containsSecret(config)) ? [config] : []),
    ],
  };
}

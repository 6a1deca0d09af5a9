import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { scratchFolder } from '../repository';

/** Gives `repository` a remote on a forge. Every address there leads git to a local bare repository instead. */
export function addGitHubRemote(
  repository,
  fullName = 'acme/shop',
  remote = 'origin',
  server = 'https://github.com',
) {
  const folder = scratchFolder('github-');
  repository.git('config', `url.${pathToFileURL(folder).href}/.insteadOf`, `${server}/`);
  const bare = (name = fullName) => path.join(folder, `${name}.git`);
  const cloneTo = (name: string, from: string) => repository.git('clone', '-q', '--bare', from, bare(name));
  cloneTo(fullName, repository.root);
  repository.git('remote', 'add', remote, `${server}/${fullName}.git`);
  repository.git('fetch', '-q', remote);
  const gitIn =
    (name: string) =>
    (...args: string[]) =>
      execFileSync('git', ['--git-dir', bare(name), ...args], { encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  return { fullName, bare, gitIn, git: gitIn(fullName), fork: (name: string) => cloneTo(name, bare()) };
}

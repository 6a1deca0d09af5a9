import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { badInput } from '../../domain/problem';

function isInside(root: string, file: string): boolean {
  const relative = path.relative(root, file);
  const parts = relative.toLowerCase().split(path.sep);
  return !path.isAbsolute(relative) && parts[0] !== '..' && !parts.includes('.git');
}

/** Paths in the panel may be a model's. Refuses any that is no file of the repository, through links too. */
export async function checkPath(root: string, name: string): Promise<void> {
  const outside = badInput(`${name} is outside the repository's files, so it was not opened.`);
  // Before the disk is asked: on Windows, merely looking at a network path contacts its server.
  if (path.isAbsolute(name) || !isInside(root, path.resolve(root, name))) throw outside;
  const file = await realpath(path.resolve(root, name)).catch(() => undefined);
  if (file && !isInside(await realpath(root), file)) throw outside;
  if (!file || !(await stat(file)).isFile()) {
    throw badInput(
      `${name} is not a file in your checkout. A file that a job creates is there once you accept it.`,
    );
  }
}

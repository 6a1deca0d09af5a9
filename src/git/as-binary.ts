import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { git, gitBytes } from './run';

/** Runs a diff that takes every file for binary. Only attributes can say so, and the repository's own would win. */
export async function diffAsBinary(root: string, args: string[]): Promise<Buffer> {
  const folder = await mkdtemp(path.join(os.tmpdir(), 'fixwright-'));
  try {
    await writeFile(path.join(folder, '.gitattributes'), '* -diff\n');
    const env = {
      GIT_DIR: await git(root, ['rev-parse', '--absolute-git-dir']),
      GIT_WORK_TREE: folder,
      GIT_INDEX_FILE: path.join(folder, 'index'),
      GIT_LITERAL_PATHSPECS: '1',
    };
    return await gitBytes(folder, args, { env });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

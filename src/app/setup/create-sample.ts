import { cp, mkdir, mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { commitFirst } from '../../git/commits';
import { bundlePath } from '../../platform/folders';

/** A fresh copy of the sample project, as a repository of its own. */
export async function createSample(home: string): Promise<string> {
  await mkdir(path.join(home, 'samples'), { recursive: true });
  const root = await mkdtemp(path.join(home, 'samples', 'shop-'));
  await cp(bundlePath('..', 'media', 'sample'), root, { recursive: true });
  await commitFirst(root, 'Add the sample shop');
  return root;
}

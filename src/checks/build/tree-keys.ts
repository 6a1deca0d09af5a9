import { createHash, type Hash } from 'node:crypto';
import type { TreeEntry } from '../../git/trees';
import { folderOf } from '../tree';
import { containsOnlyTests } from './names';
import { ownerOf, type Packages } from './packages';

export const digest = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);

/** Two keys for the same files: `code` stays when only tests change, and `all` does not. */
export interface TreeKeys {
  code: string;
  all: string;
}

/** Returns what gives the keys of some packages with the top's own files, or of the whole tree. */
export function treeKeys(
  tree: ReadonlyMap<string, TreeEntry>,
  packages: Packages,
): (folders?: string[]) => TreeKeys {
  const hashes = { code: new Map<string, Hash>(), tests: new Map<string, Hash>() };
  const owners = new Map<string, string>();
  for (const [file, { mode, id }] of tree) {
    const folder = folderOf(file);
    const owner = owners.get(folder) ?? ownerOf(packages, folder);
    owners.set(folder, owner);
    const part = hashes[containsOnlyTests(owner ? file.slice(owner.length + 1) : file) ? 'tests' : 'code'];
    part.set(owner, (part.get(owner) ?? createHash('sha256')).update(`${file}\0${mode}${id}\0`));
  }
  const finished = (part: Map<string, Hash>) =>
    new Map([...part].map(([owner, hash]) => [owner, hash.digest('hex')]));
  const [code, tests] = [finished(hashes.code), finished(hashes.tests)];
  return (folders = [...packages.keys()]) => {
    const chosen = [...new Set(['', ...folders])].sort();
    return {
      // A build of a package with no tests does not show whether it would compile them.
      code: digest(chosen.map((folder) => [code.get(folder), tests.has(folder)])),
      all: digest(chosen.map((folder) => [code.get(folder), tests.get(folder)])),
    };
  };
}

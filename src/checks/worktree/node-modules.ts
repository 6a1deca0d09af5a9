import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { renameWhenFree } from '../../platform/rename';
import { readIfThere } from '../runners/reader';
import { foldersWith, folderContains } from '../tree';
import { makeIgnoredFolder, mirrorModules, remove } from './links';

const MANIFESTS = /(^|\/)(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
/** In a node_modules made of links, this file says what they lead to. */
const LINKED = '.fixwright-linked';
const KEPT_INSTALLS = 4;

/** Gives a worktree its node_modules: links to the user's or to a stored install, or copies to write in. */
export class NodeModules {
  constructor(
    private readonly checkout: string,
    private readonly worktree: string,
    private readonly store: string,
  ) {}

  /** A hash of the manifests and lock files as they are in the worktree. */
  async key(paths: readonly string[]): Promise<string> {
    const hash = createHash('sha256').update(process.versions.modules);
    for (const file of paths.filter((one) => MANIFESTS.test(one))) {
      hash.update(`${file}\0${(await readIfThere(path.join(this.worktree, file))) ?? ''}\0`);
    }
    return hash.digest('hex').slice(0, 16);
  }

  isStored = (key: string, folder: string) => existsSync(path.join(this.store, key, folder, '.installed'));

  /** Leaves alone a node_modules that the worktree has for itself. Returns a mark of what was linked. */
  async provide(paths: readonly string[], how: 'link' | 'copy'): Promise<string> {
    const stored = path.join(this.store, await this.key(paths));
    const origin = await readIfThere(path.join(stored, '.origin'));
    if (origin) await utimes(stored, new Date(), new Date());
    const marks: string[] = [];
    for (const folder of packageFolders(paths)) {
      const source = [stored, this.checkout].find((root) =>
        existsSync(path.join(root, folder, 'node_modules')),
      );
      const modules = path.join(this.worktree, folder, 'node_modules');
      const linked = await readIfThere(path.join(modules, LINKED));
      if (!source || (existsSync(modules) && !linked)) continue;
      const mark = `${source} ${statSync(path.join(source, folder, 'node_modules')).mtimeMs}`;
      marks.push(mark);
      if (how === 'link' && linked === mark) continue;
      await mirrorModules({ source, origin: origin ?? source, worktree: this.worktree, folder }, how);
      if (how === 'link') await writeFile(path.join(modules, LINKED), mark);
    }
    return marks.join();
  }

  async clear(paths: readonly string[], top: string): Promise<void> {
    for (const folder of packageFolders(paths).filter((one) => folderContains(top, one))) {
      await remove(path.join(this.worktree, folder, 'node_modules'));
    }
  }

  /** Hides what an install wrote from git. */
  async ignore(paths: readonly string[]): Promise<void> {
    for (const folder of packageFolders(paths)) {
      const modules = path.join(this.worktree, folder, 'node_modules');
      if (existsSync(modules)) await makeIgnoredFolder(modules);
    }
  }

  /** Moves what was installed under `top` to the store, where every job with these manifests finds it. */
  async keep(paths: readonly string[], top: string): Promise<void> {
    const stored = path.join(this.store, await this.key(paths));
    await mkdir(path.join(stored, top), { recursive: true });
    for (const folder of packageFolders(paths).filter((one) => folderContains(top, one))) {
      const [from, to] = [this.worktree, stored].map((root) => path.join(root, folder, 'node_modules')) as [
        string,
        string,
      ];
      if (!existsSync(from)) continue;
      await remove(to);
      await mkdir(path.dirname(to), { recursive: true });
      await renameWhenFree(from, to);
    }
    await writeFile(path.join(stored, '.origin'), this.worktree);
    await writeFile(path.join(stored, top, '.installed'), '');

    const installs = (await readdir(this.store)).map((name) => path.join(this.store, name));
    installs.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    await Promise.all(installs.slice(KEPT_INSTALLS).map(remove));
  }
}

const packageFolders = (paths: readonly string[]) => [
  ...new Set(['', ...foldersWith(paths, /^package\.json$/)]),
];

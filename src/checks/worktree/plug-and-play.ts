// With Yarn's Plug'n'Play there is no node_modules: a generated file says where each package is.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { copyOne } from '../build/written-files';
import { readIfThere } from '../runners/reader';
import { upFrom } from '../tree';
import { remove } from './links';
import { textOf } from './python-managers';

const LOADERS = ['.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json'];
const NOT_NODE =
  /^(.*[/\\])?(python[\d.]*|py|pytest|go|cargo|mvnw?|gradlew?|cmake|ctest|dotnet|yarn)(\.\w+)?$/;

/** Whether the project whose lock file is in this folder uses Yarn 2 or later. */
export const isModernYarn = (top: string) => /^__metadata:/m.test(textOf(path.join(top, 'yarn.lock')));

export const usesPlugAndPlay = (top: string) =>
  isModernYarn(top) && !/^nodeLinker: *["']?(node-modules|pnpm)/m.test(textOf(path.join(top, '.yarnrc.yml')));

/** The worktree's own installs. The user's loaders cannot be used: they lead to the checkout's packages. */
export class PlugAndPlay {
  constructor(
    private readonly root: string,
    private readonly scratch: string,
  ) {}

  /** The variables that keep Yarn's state for a command in `folder` out of git's reach. */
  variablesIn(folder: string): Record<string, string> {
    const top = this.topOf(folder);
    if (top === undefined) return {};
    return {
      YARN_INSTALL_STATE_PATH: path.join(this.placeOf(top), 'install-state.gz'),
      YARN_PNP_UNPLUGGED_FOLDER: path.join(this.placeOf(top), 'unplugged'),
    };
  }

  /** The command as Yarn would run it in a script, which is what lets it find packages. */
  through(command: string | string[], folder: string): string | string[] {
    const words = [command].flat();
    const isPackage = existsSync(path.join(this.root, folder, 'package.json'));
    const top = isPackage && !NOT_NODE.test(words[0]?.split(' ')[0] ?? '') ? this.topOf(folder) : undefined;
    return top !== undefined && existsSync(path.join(this.root, top, '.pnp.cjs'))
      ? ['yarn', 'exec', ...words]
      : command;
  }

  /** Installs unless that was done for these manifests, and puts back loaders that git has removed or reset since. */
  async provide(top: string, key: string, install: () => Promise<void>): Promise<void> {
    const place = this.placeOf(top);
    const [kept, used] = [
      (name: string) => path.join(place, name),
      (name: string) => path.join(this.root, top, name),
    ];
    if ((await readIfThere(kept('key'))) === key) {
      for (const name of LOADERS.filter((one) => existsSync(kept(one))))
        await copyOne(kept(name), used(name));
      return;
    }
    await mkdir(place, { recursive: true });
    for (const file of [kept('key'), ...LOADERS.map(kept)]) await remove(file);
    await install();
    for (const name of LOADERS.filter((one) => existsSync(used(one)))) await copyOne(used(name), kept(name));
    await writeFile(kept('key'), key);
  }

  private topOf(folder: string): string | undefined {
    const top = upFrom(folder).find((above) => existsSync(path.join(this.root, above, 'yarn.lock')));
    return top !== undefined && usesPlugAndPlay(path.join(this.root, top)) ? top : undefined;
  }

  private placeOf(top: string): string {
    return path.join(this.scratch, `yarn-${encodeURIComponent(top)}`);
  }
}

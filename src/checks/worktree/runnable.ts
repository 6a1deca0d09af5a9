import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseEnv } from 'node:util';
import type { Suite } from '../../domain/proof/checks';
import type { Run } from '../../domain/proof/proof';
import { isSecretFile } from '../../domain/redact';
import { git } from '../../git/run';
import { listTree } from '../../git/trees';
import { Builder } from '../build/builder';
import { setUpLength, type BuildStep } from '../build/steps';
import { digest } from '../build/tree-keys';
import { keepEnds } from '../process/output';
import { readIfThere } from '../runners/reader';
import { bytecodeVariables } from './bytecode';
import { Commands, notFound, NotReady, SCRATCH, SET_UP_MILLISECONDS, type CommandContext } from './commands';
import { LOCK_FILE } from './generated-files';
import { IgnoredFiles } from './ignored-files';
import { makeIgnoredFolder } from './links';
import { NodeModules } from './node-modules';
import { outdatedOutput } from './outdated-output';
import { usesPlugAndPlay } from './plug-and-play';
import { usualEnvironment } from './python';
import { pythonGuard, pythonOverlay, pythonPath } from './python-isolation';
import { provideSubmodules, type MissingSubmodule } from './submodules';

const ONLY_FORMATS = /^(npx |python3? -m )?(prettier|eslint|biome|black|ruff|isort|gofmt|go|cargo) [^&|;]*$/;

/** Without this file, the set-up runs again. */
export const SET_UP_DONE = `${SCRATCH}/set-up`;

export interface RunnableOptions extends CommandContext {
  moveTo(commit: string): Promise<unknown>;
  onActivity(label: string): void;
  onSetUp(run: Run): void;
}

/** A worktree with what its checks need: dependencies, submodules, copied files, set-up and builds. */
export class Runnable {
  readonly commands: Commands;
  /** Every path of the commit that is checked out. */
  paths: readonly string[] = [];
  private tree: ReadonlyMap<string, unknown> = new Map();
  private commit: string | undefined;
  private linked = '';
  private hasCopies = false;
  private missingSubmodules: MissingSubmodule[] = [];
  private readonly modules: NodeModules;
  private readonly copies: IgnoredFiles;
  private readonly builder: Builder;
  private readonly pythonPaths = new Map<Suite, Record<string, string>>();

  constructor(private readonly options: RunnableOptions) {
    const { checks, checkout, root, stateFolder } = options;
    this.commands = new Commands(options);
    this.modules = new NodeModules(checkout, root, path.join(stateFolder, 'dependencies'));
    this.copies = new IgnoredFiles(options);
    this.builder = new Builder(root, checks);
  }

  /** Changes when something does that a build depends on and git does not track. */
  get dependencies(): string {
    const builds = this.options.checks.builds.map(({ folder, command }) => [folder, command]);
    return digest([this.linked, this.copies.mark, builds, this.commands.pythonIn('')?.folder]);
  }

  async moveTo(commit: string): Promise<void> {
    if (this.commit === commit) return;
    const { root, checkout } = this.options;
    await this.options.moveTo(commit);
    await makeIgnoredFolder(path.join(root, SCRATCH));
    const tree = await listTree(root, commit);
    [this.commit, this.tree, this.paths] = [commit, tree, [...tree.keys()]];
    this.missingSubmodules = await provideSubmodules(this.options, tree);
    this.linked = await this.modules.provide(this.paths, 'link');
    if (!this.hasCopies) {
      await this.copies.choose(commit, new Set(this.paths));
      for (const file of [...this.copies.files].filter(isSecretFile))
        this.commands.cleaner.hide(parseEnv((await readIfThere(path.join(checkout, file))) ?? ''));
      this.hasCopies = true;
    }
    await this.refresh(await this.copies.ignoredHere());
  }

  /** Undoes what a run wrote, such as a snapshot or a coverage file. */
  async tidy(): Promise<void> {
    const { root } = this.options;
    if (!(await git(root, ['status', '--porcelain', '--untracked-files=normal']))) return;
    await git(root, ['reset', '-q', '--hard']);
    await git(root, ['clean', '-q', '--force', '-d']);
  }

  /** Returns the variables that the suite needs. Throws NotReady if it cannot run, or would load the checkout's code. */
  async prepare(suite: Suite): Promise<Record<string, string>> {
    const { install, folder, before, scripts, words } = suite;
    const behind = this.missingSubmodules.find(({ reason }) => reason === 'commit');
    if (behind)
      throw new NotReady(
        `The submodule ${behind.folder} in your checkout is missing a required commit. Run "git fetch" in it, with --unshallow if it is shallow.`,
      );
    if (install && usesPlugAndPlay(path.join(this.options.root, install.folder))) {
      const key = await this.modules.key(this.paths);
      await this.commands.plugAndPlay.provide(install.folder, key, () =>
        this.setUp(install.command, install.folder),
      );
    } else if (install && !this.modules.isStored(await this.modules.key(this.paths), install.folder)) {
      this.refuseCommittedLinks();
      await this.modules.clear(this.paths, install.folder);
      try {
        await this.setUp(install.command, install.folder);
        await this.modules.ignore(this.paths);
        await this.tidy();
        await this.modules.keep(this.paths, install.folder);
      } finally {
        await this.modules.clear(this.paths, install.folder);
      }
      this.linked = await this.modules.provide(this.paths, 'link');
    }
    await this.refresh();
    if (await this.runSetUpOnce()) await this.refresh();
    const variables = this.pythonPaths.get(suite) ?? (await pythonPath(this.commands, suite));
    this.pythonPaths.set(suite, variables);
    const launcher = this.commands.withoutLauncher(words, folder)[0] ?? suite.command;
    const guard = await pythonGuard(this.commands, folder, [...before, launcher, ...scripts]);
    const bytecode = bytecodeVariables(path.join(this.options.root, SCRATCH), this.paths);
    return { ...guard, ...bytecode, ...suite.variables, ...variables };
  }

  /**
   * Builds what the suite needs, or these files of it, from the commit that is checked out. Returns the run that
   * failed, if any.
   */
  build(
    suite: Suite,
    variables: Record<string, string>,
    files?: readonly string[],
  ): Promise<Run | undefined> {
    return this.builder.build(suite, files, async ({ folder, commands, installs }: BuildStep, command) => {
      this.options.onActivity(`Running ${command}${folder && ` in ${folder}`}`);
      const guard = installs ? await this.stopSharing() : await pythonGuard(this.commands, folder, [command]);
      // Those of one suite, such as NODE_ENV, must not shape a build that others use too.
      const own = commands === suite.before ? variables : {};
      const request = { command, folder, variables: { ...own, ...guard }, milliseconds: SET_UP_MILLISECONDS };
      const { run } = await this.commands.run({ purpose: 'build', ...request });
      if (run.ending === 'passed') this.options.onSetUp(run);
      if (installs) await this.modules.ignore(this.paths);
      return run;
    });
  }

  /** Says why, if something that the tests load was not built here and may have been generated from one of these files. */
  async outdatedOutput(changedPaths: readonly string[]): Promise<string | undefined> {
    const { commit, paths } = this;
    const submodule = this.missingSubmodules.find(({ folder }) => changedPaths.includes(folder));
    if (submodule)
      return `The change moves the submodule ${submodule.folder}, which is not initialized in your checkout. Run "git submodule update --init".`;
    if (!commit) return undefined;
    const built = this.builder.everWritten;
    const look = () => {
      const copies = [...this.copies.files].filter(
        (file) => !built.has(file) && !this.tree.has(file) && !LOCK_FILE.test(file),
      );
      return outdatedOutput({ root: this.options.root, commit, paths, copies, built }, changedPaths);
    };
    const outdated = await look();
    const { suites, builds, setUp } = this.options.checks;
    const suite = suites.find(({ kind }) => kind === 'test');
    if (!outdated || !suite || builds.length + setUp.length + suite.before.length === 0) return outdated;
    // Only its run shows what a build writes. If it fails, so will the first run of tests.
    try {
      return (await this.build(suite, await this.prepare(suite))) ? undefined : await look();
    } finally {
      await this.tidy();
    }
  }

  async findRunner({ words, folder }: Suite): Promise<void> {
    const { commands, options } = this;
    const [started] = [commands.plugAndPlay.through(commands.withoutLauncher(words, folder), folder)].flat();
    const program = options.checks.sandbox[0] ?? started;
    if (program && !(await this.commands.find(program, folder))) throw new NotReady(notFound(program));
  }

  /** Runs a command that may install or generate. What it changes stays in the worktree. */
  async write(purpose: Run['purpose'], command: string): Promise<Run> {
    const variables = ONLY_FORMATS.test(command) ? {} : await this.stopSharing();
    const key = await this.modules.key(this.paths);
    const { run } = await this.commands.run({
      purpose,
      command,
      folder: '',
      variables,
      milliseconds: SET_UP_MILLISECONDS,
    });
    await this.modules.ignore(this.paths);
    const venv = usualEnvironment(this.options.root, '');
    if (venv && !ONLY_FORMATS.test(command)) await makeIgnoredFolder(venv);
    if (purpose === 'plan') {
      if (run.ending === 'passed' && key !== (await this.modules.key(this.paths)))
        await this.modules.keep(this.paths, '');
      this.commit = undefined;
    }
    return run;
  }

  /** Removes what was built from another tree, and copies the checkout's files, or only these of them. */
  private async refresh(only?: ReadonlySet<string>): Promise<void> {
    if (!this.commit) return;
    await this.builder.setInputs({
      commit: this.commit,
      provided: this.dependencies,
      copies: this.copies.files,
    });
    const built = this.builder.outputs;
    await this.copies.copy((file) => !this.tree.has(file) && !built.has(file) && (only?.has(file) ?? true));
  }

  private async setUp(command: string, folder: string): Promise<void> {
    this.options.onActivity(`Running ${command}`);
    const { run } = await this.commands.run({
      purpose: 'set-up',
      command,
      folder,
      milliseconds: SET_UP_MILLISECONDS,
    });
    this.judgeSetUp(run);
  }

  private judgeSetUp(run: Run): void {
    this.options.onSetUp(run);
    if (run.ending !== 'passed')
      throw new NotReady(`\`${run.command}\` failed: ${keepEnds(run.output, 600)}`);
  }

  /** Returns whether it ran. The builds at its end are left to `build`. */
  private async runSetUpOnce(): Promise<boolean> {
    const { checks, root } = this.options;
    const done = path.join(root, SET_UP_DONE);
    if (checks.setUp.length === 0 || (await readIfThere(done)) === checks.setUp.join('\n')) return false;
    try {
      for (const command of checks.setUp.slice(0, setUpLength(checks))) {
        this.options.onActivity(`Running ${command}`);
        await this.builder.setUp(command, async () => {
          this.judgeSetUp(await this.write('set-up', command));
        });
      }
    } finally {
      await this.tidy();
    }
    await writeFile(done, checks.setUp.join('\n'));
    return true;
  }

  /** A pattern such as `node_modules/` does not ignore a link, and an install would write through it. */
  private refuseCommittedLinks(): void {
    const link = this.paths.find((file) => /(^|\/)(node_modules|\.?venv)$/.test(file));
    if (link) throw new NotReady(`${link} is a link that git does not ignore. Add "${link}" to .gitignore.`);
  }

  /** Gives the worktree dependencies of its own to write to. */
  private async stopSharing(): Promise<Record<string, string>> {
    this.refuseCommittedLinks();
    await this.modules.provide(this.paths, 'copy');
    return pythonOverlay(this.commands);
  }
}

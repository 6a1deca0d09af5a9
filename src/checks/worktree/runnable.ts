import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseEnv } from 'node:util';
import type { Suite } from '../../domain/checks';
import type { Run } from '../../domain/proof';
import { isSecretFile } from '../../domain/redact';
import { git } from '../../git/run';
import { listTree } from '../../git/trees';
import { keepEnds } from '../process/output';
import { readIfThere } from '../runners/reader';
import { Commands, notFound, NotReady, SCRATCH, SET_UP_MILLISECONDS, type Setting } from './commands';
import { copyIgnoredFiles } from './ignored-files';
import { makeIgnoredFolder } from './links';
import { NodeModules } from './node-modules';
import { outdatedCopy } from './outdated-copy';
import { venvPrograms } from './python';
import { pythonOverlay, pythonPath } from './python-isolation';

const ONLY_FORMATS = /^(npx |python3? -m )?(prettier|eslint|biome|black|ruff|isort|gofmt|go|cargo) [^&|;]*$/;

export interface RunnableOptions extends Setting {
  stateFolder: string;
  moveTo(commit: string): Promise<unknown>;
  onActivity(label: string): void;
  onSetUp(run: Run): void;
}

/** A worktree with what its checks need: dependencies, copied files and set-up. */
export class Runnable {
  readonly commands: Commands;
  /** Every path of the commit that it stands on. */
  paths: readonly string[] = [];
  /** Changes when the dependencies do. */
  dependencies = '';
  private commit: string | undefined;
  private hasCopies = false;
  private copies: string[] = [];
  private readonly modules: NodeModules;
  private readonly pythonPaths = new Map<Suite, Record<string, string>>();

  constructor(private readonly options: RunnableOptions) {
    this.commands = new Commands(options);
    this.modules = new NodeModules(
      options.checkout,
      options.root,
      path.join(options.stateFolder, 'dependencies'),
    );
  }

  async moveTo(commit: string): Promise<void> {
    if (this.commit === commit) return;
    const { root } = this.options;
    await this.options.moveTo(commit);
    await makeIgnoredFolder(path.join(root, SCRATCH));
    this.paths = [...(await listTree(root, commit)).keys()];
    this.commit = commit;
    this.dependencies = await this.modules.provide(this.paths, 'link');
    if (this.hasCopies) return;
    this.copies = await copyIgnoredFiles(this.options);
    for (const file of this.copies.filter(isSecretFile))
      this.commands.cleaner.hide(parseEnv((await readIfThere(path.join(root, file))) ?? ''));
    this.hasCopies = true;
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
    const { install } = suite;
    if (install && !this.modules.isStored(await this.modules.key(this.paths), install.folder)) {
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
      this.dependencies = await this.modules.provide(this.paths, 'link');
    }
    await this.runSetUpOnce();
    const variables = this.pythonPaths.get(suite) ?? (await pythonPath(this.commands, suite));
    this.pythonPaths.set(suite, variables);
    return { ...suite.variables, ...variables };
  }

  /** Builds what the suite needs from the commit that the worktree stands on. Returns the run that failed, if any. */
  async build({ before, folder }: Suite, variables: Record<string, string>): Promise<Run | undefined> {
    for (const command of before) {
      const order = { command, folder, variables, milliseconds: SET_UP_MILLISECONDS };
      const { run } = await this.commands.run({ purpose: 'build', ...order });
      if (run.ending !== 'passed') return run;
    }
    return undefined;
  }

  /** Says why, if a file that was copied from the checkout may have been made from one of these. */
  outdatedOutput(changedPaths: readonly string[]): Promise<string | undefined> {
    return Promise.resolve(outdatedCopy(this.copies, changedPaths));
  }

  async findRunner({ words, folder }: Suite): Promise<void> {
    const program = this.options.checks.sandbox[0] ?? words[0];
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
    const venv = venvPrograms([this.options.root], '');
    if (venv && !ONLY_FORMATS.test(command)) await makeIgnoredFolder(path.dirname(venv));
    if (purpose === 'plan') {
      if (run.ending === 'passed' && key !== (await this.modules.key(this.paths)))
        await this.modules.keep(this.paths, '');
      this.commit = undefined;
    }
    return run;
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

  private async runSetUpOnce(): Promise<void> {
    const { checks, root } = this.options;
    const done = path.join(root, SCRATCH, 'set-up');
    if (checks.setUp.length === 0 || (await readIfThere(done)) === checks.setUp.join('\n')) return;
    try {
      for (const command of checks.setUp) {
        this.options.onActivity(`Running ${command}`);
        this.judgeSetUp(await this.write('set-up', command));
      }
    } finally {
      await this.tidy();
    }
    await writeFile(done, checks.setUp.join('\n'));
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

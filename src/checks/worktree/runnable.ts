import { existsSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseEnv } from 'node:util';
import type { Suite } from '../../domain/checks';
import type { Run } from '../../domain/proof';
import { git, gitFields } from '../../git/run';
import { listTree } from '../../git/trees';
import { shorten } from '../process/output';
import { readIfThere } from '../runners/reader';
import { Commands, notFound, SCRATCH, type Setting } from './commands';
import { makeIgnoredFolder, remove } from './links';
import { NodeModules } from './node-modules';
import { FIND_OWN_CODE, MAKE_OVERLAY, pythonName, readOwnCode, venvPrograms } from './python';

const SET_UP_MILLISECONDS = 20 * 60_000;
const PROBE_MILLISECONDS = 60_000;
const ONLY_FORMATS = /^(npx |python3? -m )?(prettier|eslint|biome|black|ruff|isort|gofmt|go|cargo) [^&|;]*$/;

/** The environment is at fault, not the change. */
export class NotReady extends Error {}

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
    if (!this.hasCopies) await this.copyIgnoredFiles();
  }

  /** Undoes what a run wrote, such as a snapshot or a coverage file. */
  async tidy(): Promise<void> {
    const { root } = this.options;
    if (!(await git(root, ['status', '--porcelain', '--branch', '--untracked-files=normal'])).includes('\n'))
      return;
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
    const variables = this.pythonPaths.get(suite) ?? (await this.findPythonPath(suite));
    this.pythonPaths.set(suite, variables);
    return { ...suite.variables, ...variables };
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
    if (run.ending !== 'passed') throw new NotReady(`\`${run.command}\` failed: ${shorten(run.output, 600)}`);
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
    const { checks, checkout, root } = this.options;
    this.refuseCommittedLinks();
    await this.modules.provide(this.paths, 'copy');
    const variables = { PIP_REQUIRE_VIRTUALENV: '1' };
    const folder = checks.suites.find((suite) => suite.language === 'python')?.folder;
    const hasVenv = venvPrograms([checkout], folder ?? '') !== undefined;
    if ((folder === undefined && !hasVenv) || venvPrograms([root], folder ?? '')) return variables;

    const overlay = path.join(root, SCRATCH, 'venv');
    if (!existsSync(overlay)) {
      const command = [hasVenv ? 'python' : pythonName(), '-c', MAKE_OVERLAY, overlay];
      const { run } = await this.commands.run({
        purpose: 'set-up',
        command,
        folder: folder ?? '',
        milliseconds: SET_UP_MILLISECONDS,
        quiet: true,
      });
      if (run.ending !== 'passed') {
        await remove(overlay);
        throw new NotReady(`A virtual environment could not be made: ${shorten(run.output, 600)}`);
      }
    }
    return { ...variables, VIRTUAL_ENV: overlay };
  }

  private async findPythonPath(suite: Suite): Promise<Record<string, string>> {
    const { checkout, root } = this.options;
    const hasVenv = venvPrograms([root, checkout], suite.folder) !== undefined;
    const mayBePython = suite.language
      ? suite.language === 'python'
      : hasVenv || /\bpy(thon|test)/.test(suite.command);
    if (suite.kind !== 'test' || !mayBePython) return {};

    const [program = ''] = suite.words;
    const isPython = /(^|[/\\])(python[\d.]*|py)(\.exe)?$/.test(program);
    const python = isPython ? program : hasVenv ? 'python' : pythonName();
    const { run, printed } = await this.commands.run({
      purpose: 'set-up',
      command: [python, '-c', FIND_OWN_CODE, checkout, root],
      folder: suite.folder,
      milliseconds: PROBE_MILLISECONDS,
      quiet: true,
    });
    const found = readOwnCode(printed);
    if (!found && !isPython) return {};
    if (!found) throw new NotReady(`${python} did not start: ${shorten(run.output, 600)}`);
    if (isPython && !found.hasPytest)
      throw new NotReady(
        `pytest is not installed for ${python}. Install it, or name a set-up command in .fixwright.json.`,
      );
    if (found.strays.length > 0) {
      throw new NotReady(
        `Python would load ${found.strays.join(', ')} from your checkout, not from the change. Set "setUp" to "pip install -e ." in .fixwright.json.`,
      );
    }
    const entries = [suite.variables.PYTHONPATH, ...found.roots, process.env.PYTHONPATH].filter(Boolean);
    return found.roots.length > 0 ? { PYTHONPATH: entries.join(path.delimiter) } : {};
  }

  private async copyIgnoredFiles(): Promise<void> {
    const { checks, checkout, root } = this.options;
    if (checks.copy.length === 0) return;
    const patterns = checks.copy.flatMap((name) => [
      `:(glob)${name}`,
      `:(glob)${name.replace(/\/$/, '')}/**`,
    ]);
    for (const file of await gitFields(checkout, [
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--',
      ...patterns,
    ])) {
      // There, a copy would be written through a link into the user's own.
      if (file.split('/').includes('node_modules')) continue;
      await cp(path.join(checkout, file), path.join(root, file), { dereference: true, recursive: true });
      if (/(^|[/.])env\b[^/]*$/.test(file))
        this.commands.cleaner.hide(parseEnv((await readIfThere(path.join(root, file))) ?? ''));
    }
    this.hasCopies = true;
  }
}

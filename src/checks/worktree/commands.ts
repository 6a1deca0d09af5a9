import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { CheckSet } from '../../domain/proof/checks';
import type { Run } from '../../domain/proof/proof';
import { findProgram } from '../../platform/find-program';
import { lineOf } from '../detect/command-line';
import { environment } from '../process/environment';
import { OutputCleaner } from '../process/output';
import { supervise } from '../process/supervise';
import type { Exit } from '../process/supervisor';
import { projectAccess } from '../sandbox/project-access';
import type { Sandbox } from '../sandbox/sandbox';
import { upFrom } from '../tree';
import { untilNextSecond } from './bytecode';
import { PlugAndPlay } from './plug-and-play';
import {
  environmentAt,
  isEnvironment,
  pythonEnvironment,
  usualEnvironment,
  type PythonEnvironment,
} from './python';

/** Our own folder in a worktree. Git ignores it, and a sandbox can write to it. */
export const SCRATCH = '.fixwright-run';

/** A virtual environment on top of the user's, which takes installs in its place. */
export const OVERLAY = `${SCRATCH}/venv`;

export const SET_UP_MILLISECONDS = 20 * 60_000;

const KEPT_OUTPUT = 60_000;
const NOT_FOUND_CODE = 127;
const NOT_FOUND = /not found|No such file/;
/** cmd.exe exits 1 for a program that it cannot find, as a failing test does, so only its words tell. */
const NOT_FOUND_BY_CMD = /is not recognized as an internal or external command/;

/** Each would look for an environment of the worktree's own, and make one. */
const PYTHON_LAUNCHER = /^(uv|poetry|pdm|pipenv|hatch|pixi) run\b/;
const PYTHON_PROGRAM = /^(\w[\w.-]*:)?(python[\d.]*|pytest|py\.test|coverage|mypy|ruff|flake8)$/;

/** The environment caused the failure, not the change. */
export class NotReady extends Error {}

export interface Command {
  purpose: Run['purpose'];
  /** A line is given to the system's shell; words are not. */
  command: string | string[];
  folder: string;
  variables?: Record<string, string>;
  milliseconds: number;
  /** How it is named to the user, where that is not all of its words. */
  shown?: string;
  display?: ((output: string) => string) | undefined;
  /** Its output is for us alone. */
  quiet?: boolean;
}

export interface CommandContext {
  checks: CheckSet;
  /** Both are real paths. */
  checkout: string;
  root: string;
  stateFolder: string;
  /** The system's. One that `checks` names is used instead. */
  sandbox?: Sandbox | undefined;
  signal: AbortSignal;
  onOutput?: ((text: string) => void) | undefined;
}

export const notFound = (program: string) =>
  `${program} was not found. Install it, or name a set-up command in .fixwright.json.`;

/** Runs commands in a worktree: in the sandbox, with the project's programs and without our secrets. */
export class Commands {
  readonly cleaner: OutputCleaner;
  readonly plugAndPlay: PlugAndPlay;
  private readonly pythons = new Map<string, PythonEnvironment | undefined>();
  private access: ReturnType<typeof projectAccess> | undefined;

  constructor(readonly setting: CommandContext) {
    this.cleaner = new OutputCleaner(setting.root);
    this.plugAndPlay = new PlugAndPlay(setting.root, path.join(setting.root, SCRATCH));
  }

  /** Returns the run to store, and all that it printed. */
  async run(request: Command): Promise<{ run: Run; printed: string }> {
    const { purpose, command, folder, milliseconds, display = (text: string) => text } = request;
    const exit = await this.start(request, (text) => {
      if (!request.quiet) this.setting.onOutput?.(`${this.cleaner.clean(display(text), KEPT_OUTPUT)}\n`);
    });
    const ending = this.endingOf(exit);
    const isMissing = ending === 'not-started' && exit.code === NOT_FOUND_CODE;
    const remark = {
      time: `Timed out after ${Math.round(milliseconds / 1000)} s.`,
      memory: 'Stopped early: it used too much of this machine’s memory.',
      start: '',
      none: isMissing ? 'Install it, or name a set-up command in .fixwright.json.' : '',
    }[exit.stopped ?? 'none'];
    const run: Run = {
      id: randomUUID(),
      purpose,
      command: request.shown ?? (typeof command === 'string' ? command : lineOf(command)),
      folder,
      ending,
      milliseconds: exit.milliseconds,
      output: this.cleaner.clean(`${display(exit.output).trimEnd()}\n${remark}`, KEPT_OUTPUT),
    };
    return { run, printed: exit.output };
  }

  find(program: string, folder: string): Promise<string | undefined> {
    const name = /[/\\]/.test(program) ? path.resolve(this.setting.root, folder, program) : program;
    return findProgram(name, this.environmentIn(folder).PATH);
  }

  /** The user's Python environment for this folder. */
  pythonIn(folder: string): PythonEnvironment | undefined {
    if (!this.pythons.has(folder)) this.pythons.set(folder, pythonEnvironment(this.setting.checkout, folder));
    return this.pythons.get(folder);
  }

  /** Leaves out a launcher such as `poetry run`, where the environment that it would find is on PATH already. */
  withoutLauncher(words: string[], folder: string): string[] {
    if (!PYTHON_LAUNCHER.test(words.join(' ')) || !this.pythonIn(folder)) return words;
    const start = words.findIndex((word) => PYTHON_PROGRAM.test(word));
    // Such an option changes what the program finds.
    if (start < 0 || words.slice(0, start).some((word) => /^--(with|env-file|directory|isolated)/.test(word)))
      return words;
    return words.slice(start).map((word, at) => (at === 0 ? word.replace(/.*:/, '') : word));
  }

  private environmentIn(folder: string): Record<string, string> {
    const { root } = this.setting;
    const own = [usualEnvironment(root, folder), path.join(root, OVERLAY)].find(
      (one) => one && isEnvironment(one),
    );
    const programs = [
      ...upFrom(folder).map((above) => path.join(root, above, 'node_modules', '.bin')),
      ...(own ? environmentAt(own).programs : []),
      ...(this.pythonIn(folder)?.programs ?? []),
    ];
    return environment(programs);
  }

  private endingOf({ stopped, code, output }: Exit): Run['ending'] {
    if (stopped) return stopped === 'start' ? 'not-started' : 'timed-out';
    if (code === 0) return 'passed';
    const { checks, sandbox } = this.setting;
    const isWrapped = checks.sandbox.length > 0 || sandbox !== undefined;
    const sandboxFailed = isWrapped && /^(bwrap|sandbox-exec|docker|podman): /.test(output);
    const isMissing =
      output.length < 500 && (code === NOT_FOUND_CODE ? NOT_FOUND : NOT_FOUND_BY_CMD).test(output);
    return sandboxFailed || isMissing ? 'not-started' : 'failed';
  }

  private async start(
    { purpose, command, folder, variables, milliseconds }: Command,
    show: (text: string) => void,
  ): Promise<Exit> {
    const { checks, checkout, root, stateFolder, signal } = this.setting;
    const cwd = path.join(root, folder);
    const ours = {
      CI: 'true',
      PYTHONDONTWRITEBYTECODE: '1',
      CARGO_TARGET_DIR: path.join(root, SCRATCH, 'target'),
      // Or `pnpm run` would reinstall through the links to the user's packages.
      pnpm_config_verify_deps_before_run: 'false',
      // Turborepo would share the checkout's cache, and Nx would leave a process behind.
      TURBO_CACHE_DIR: path.join(root, SCRATCH, 'turbo'),
      NX_DAEMON: 'false',
      ...this.plugAndPlay.variablesIn(folder),
      ...variables,
    };
    const env: Record<string, string> = { ...this.environmentIn(folder), ...ours };

    if (typeof command !== 'string') command = this.withoutLauncher(command, folder);
    command = this.plugAndPlay.through(command, folder);
    if (checks.sandbox.length > 0) {
      const places: Record<string, string> = { '{worktree}': root, '{folder}': cwd, '{checkout}': checkout };
      command = [
        ...checks.sandbox.map((word) => word.replace(/\{\w+\}/g, (name) => places[name] ?? name)),
        // A container inherits no variables.
        ...['env', ...Object.entries(ours).map(([name, value]) => `${name}=${value}`)],
        ...(typeof command === 'string' ? ['sh', '-c', command] : command),
      ];
    }
    if (typeof command !== 'string') {
      const [name = '', ...words] = command;
      const program = await this.find(name, folder);
      if (!program) return { code: undefined, stopped: 'start', milliseconds: 0, output: notFound(name) };
      command = [program, ...words];
    }
    const sandbox = checks.sandbox.length === 0 ? this.setting.sandbox : undefined;
    if (sandbox) {
      const access = await (this.access ??= projectAccess({ checkout, worktree: root, stateFolder }));
      command = await sandbox.wrap(typeof command === 'string' ? ['/bin/sh', '-c', command] : command, {
        ...access,
        secrets: [...access.secrets, ...(purpose === 'model' ? access.envFiles : [])],
        folder: cwd,
        programs: env.PATH,
        // The user has approved each of these by its text.
        network: purpose === 'set-up' || purpose === 'plan',
      });
    }
    const request = { command, folder: cwd, env, milliseconds, isWrapped: sandbox?.name === 'bubblewrap' };
    const run = () => supervise(request, signal, show);
    return env.PYTHONDONTWRITEBYTECODE ? run() : untilNextSecond(run);
  }
}

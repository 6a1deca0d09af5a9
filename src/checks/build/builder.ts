import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { CheckSet, Suite } from '../../domain/proof/checks';
import type { Run } from '../../domain/proof/proof';
import { listTree, type TreeEntry } from '../../git/trees';
import { parseJson, readIfThere } from '../runners/reader';
import { folderContains } from '../tree';
import { SCRATCH } from '../worktree/commands';
import { KeptOutputs } from './kept-outputs';
import { removeLeftovers } from './leftovers';
import { BUILDS, CODE_FILE, COMPILED_FILE, OUTPUT_FOLDERS } from './names';
import { PackageGraph } from './package-graph';
import { packagesOf, resolver } from './packages';
import { referencesIn } from './references';
import { setUpLength, setUpStep, stepsFor, type Layout, type BuildStep } from './steps';
import { digest, treeKeys, type TreeKeys } from './tree-keys';
import { removeFiles, statOf, watchWrites, WrittenFile } from './written-files';

const COMPILED_TEST = /[._-](test|spec)\.|(^|\/)(_*tests?_*|specs?)\//;
const MADE_FILE = new RegExp(String.raw`\.(json|css|html|jar|class)$|(^|/)(${OUTPUT_FOLDERS.join('|')})/`);

const State = z.object({
  /** The worktree's inputs when the output of other trees was last removed. */
  stand: z.string(),
  /** The steps whose output is in the worktree. That of a failed one has an empty key. */
  made: z.record(
    z.string(),
    z.object({ from: z.array(z.string()).optional(), key: z.string(), files: z.array(WrittenFile) }),
  ),
  /** The commands of the set-up that turned out to be builds. */
  setUpBuilds: z.array(z.string()),
});

/** What a build in the worktree depends on. */
export interface BuildInputs {
  commit: string;
  /** Changes when its dependencies or copied files do. */
  provided: string;
  copies: ReadonlySet<string>;
}

interface Tree extends Layout {
  entries: ReadonlyMap<string, TreeEntry>;
  keysOf(from: string[] | undefined): Promise<TreeKeys>;
}

const idOf = ({ folder, commands }: BuildStep) => digest([folder, commands]);

function once<Value>(make: () => Value): () => Value {
  let made: [Value] | undefined;
  return () => (made ??= [make()])[0];
}

/** Keeps a worktree's build output in step with the tree that is checked out. */
export class Builder {
  private state: z.infer<typeof State> = { stand: '', made: {}, setUpBuilds: [] };
  private current: { inputs: BuildInputs; tree: Tree } | undefined;
  /** Every file that a build is known to write, for any tree. */
  readonly everWritten = new Set<string>();
  private readonly failures = new Map<string, Run>();
  private readonly kept: KeptOutputs;
  private readonly stateFile: string;

  constructor(
    private readonly root: string,
    private readonly checks: CheckSet,
  ) {
    this.kept = new KeptOutputs(root, path.join(root, SCRATCH, 'builds'));
    this.stateFile = path.join(root, SCRATCH, 'builds.json');
  }

  /** The files in the worktree that a build wrote. */
  get outputs(): Set<string> {
    return new Set(Object.values(this.state.made).flatMap(({ files }) => files.map((file) => file.path)));
  }

  /** Removes what was built from another tree. It comes before any other call. */
  async setInputs(inputs: BuildInputs): Promise<void> {
    if (!this.current)
      this.state = State.safeParse(parseJson(await readIfThere(this.stateFile))).data ?? this.state;
    if (!this.current) for (const file of this.outputs) this.everWritten.add(file);
    const name = digest([inputs.commit, inputs.provided]);
    const tree = this.current && this.state.stand === name ? this.current.tree : await this.read(inputs);
    this.current = { inputs, tree };
    if (this.state.stand === name) return;
    for (const [id, { from, key }] of Object.entries(this.state.made))
      if (!Object.values(await tree.keysOf(from)).includes(key)) await this.discard(id);
    await this.removeLeftovers('');
    this.state.stand = name;
    await this.save();
  }

  /** Runs a command of the set-up. If it turns out to be a build, it is run again for each tree. */
  async setUp(command: string, run: () => Promise<void>): Promise<void> {
    const written = await watchWrites(this.root);
    await run();
    const files = await written();
    const isMade = (file: string) =>
      [CODE_FILE, COMPILED_FILE, MADE_FILE].some((pattern) => pattern.test(file));
    const installsOwnCode = /\bpip3? install (?!.*(-e|--editable)\b)(.* )?['"]?\.([/[ '"]|$)/.test(command);
    if (
      !BUILDS.test(command) &&
      !installsOwnCode &&
      !files.some((file) => file.state === 'ignored' && isMade(file.path))
    )
      return;
    this.state.setUpBuilds.push(command);
    await this.record(setUpStep(command), files, true);
  }

  /** Builds what a run of the suite, or of these files of it, needs. Returns the run that failed, if any. */
  async build(
    suite: Suite,
    files: readonly string[] | undefined,
    run: (step: BuildStep, command: string) => Promise<Run>,
  ): Promise<Run | undefined> {
    const { checks, state } = this;
    const setUp = checks.setUp
      .filter((one, at) => at >= setUpLength(checks) || state.setUpBuilds.includes(one))
      .map(setUpStep);
    const isMadeBySetUp = (output: string) =>
      setUp.some((step) => state.made[idOf(step)]?.files.some((file) => folderContains(output, file.path)));
    for (const step of [...setUp, ...(await stepsFor(checks, this.here.tree, suite, files))]) {
      if (step.outputs?.some(isMadeBySetUp) || (await this.reuse(step))) continue;
      const failed = await this.make(step, run);
      if (failed) return failed;
    }
    return undefined;
  }

  private get here(): { inputs: BuildInputs; tree: Tree } {
    if (!this.current) throw new Error('The worktree has no commit checked out yet.');
    return this.current;
  }

  private async read({ commit, provided }: BuildInputs): Promise<Tree> {
    const { root, checks } = this;
    const [entries, packages] = [await listTree(root, commit), await packagesOf(root, commit)];
    const graph = once(
      async () => new PackageGraph(packages, await referencesIn(root, commit), checks.builds),
    );
    const [keys, has] = [once(() => treeKeys(entries, packages)), once(() => resolver(entries.keys()))];
    const keysOf = async (from: string[] | undefined) => {
      const uses = from && (await graph());
      const { code, all } = keys()(uses && from.flatMap((folder) => uses.inputsOf(folder)));
      return { code: digest([code, provided]), all: digest([all, provided]) };
    };
    return { entries, packages, graph, keysOf, has: (target) => has()(target) };
  }

  /** Whether the step's output for this tree is there, or could be put back. */
  private async reuse(step: BuildStep): Promise<boolean> {
    if (step.runsEveryTime) return false;
    const id = idOf(step);
    const { code, all } = await this.here.tree.keysOf(step.from);
    const made = this.state.made[id];
    for (const key of step.compilesTests ? [all] : [all, code]) {
      const isCurrent = made?.key === key;
      const files = isCurrent || !step.installs ? await this.kept.list(id, key) : undefined;
      // What a step did cannot be put back unless it wrote files.
      if (!files || (files.length === 0 && !isCurrent)) continue;
      if (!isCurrent) {
        await this.discard(id);
        this.state.made[id] = { from: step.from, key, files };
        await this.save();
      }
      const isLost = ({ path: file, state }: WrittenFile) =>
        state !== 'ignored' || !statOf(path.join(this.root, file));
      await this.kept.restore(id, key, files, (file) => !isCurrent || isLost(file));
      return true;
    }
    return false;
  }

  private async make(
    step: BuildStep,
    run: (step: BuildStep, command: string) => Promise<Run>,
  ): Promise<Run | undefined> {
    const id = idOf(step);
    const attempt = `${id} ${(await this.here.tree.keysOf(step.from)).all}`;
    const known = this.failures.get(attempt);
    if (known) return { ...known, id: randomUUID() };
    await this.discard(id);
    await this.removeLeftovers(step.folder);
    const written = await watchWrites(this.root);
    let hasPassed = false;
    try {
      for (const command of step.commands) {
        const result = await run(step, command);
        if (result.ending === 'passed') continue;
        if (!step.runsEveryTime) this.failures.set(attempt, result);
        return result;
      }
      hasPassed = true;
      return undefined;
    } finally {
      await this.record(step, await written(), hasPassed);
    }
  }

  private async record(step: BuildStep, files: WrittenFile[], hasPassed: boolean): Promise<void> {
    const { code, all } = await this.here.tree.keysOf(step.from);
    const hasTests =
      step.compilesTests || files.some((file) => COMPILED_TEST.test(file.path.slice(step.folder.length)));
    const key = hasPassed ? (hasTests ? all : code) : '';
    if (hasPassed && !step.runsEveryTime) await this.kept.keep(idOf(step), key, files);
    this.state.made[idOf(step)] = { from: step.from, key, files };
    await this.save();
  }

  private async discard(id: string): Promise<void> {
    const { [id]: made, ...others } = this.state.made;
    if (!made) return;
    const ours = made.files.filter(
      (file) => file.state === 'ignored' && !this.here.tree.entries.has(file.path),
    );
    await removeFiles(
      this.root,
      ours.map((file) => file.path),
    );
    this.state.made = others;
  }

  private removeLeftovers(under: string): Promise<void> {
    const { inputs, tree } = this.here;
    const { outputs } = this;
    const isInside = (file: string) => folderContains(under, file);
    return removeLeftovers(
      this.root,
      [...tree.packages.keys()].filter(isInside),
      this.checks.builds.flatMap((build) => build.outputs).filter(isInside),
      (file) => tree.entries.has(file) || outputs.has(file) || inputs.copies.has(file),
    );
  }

  private save(): Promise<void> {
    for (const file of this.outputs) this.everWritten.add(file);
    return writeFile(this.stateFile, JSON.stringify(this.state));
  }
}

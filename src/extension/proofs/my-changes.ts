import * as vscode from 'vscode';
import { treeOnDisk } from '../../app/jobs/kept-tree';
import type { Project } from '../../app/project';
import { proveChange, type ChangeToProve, type ProvedChange } from '../../app/prove/prove-change';
import { titleOfChange } from '../../protocol/change';
import { problemOf, type Problem } from '../../domain/problem';
import type { Run } from '../../domain/proof/proof';
import { unverified, withAccepted } from '../../domain/proof/verdict';
import { changedPaths } from '../../git/changes';
import { resolveRange } from '../../git/range';
import { askPermissionFor } from '../ask-permission';
import type { Projects } from '../projects';
import { inert } from '../text';
import { onDidChangeUnsaved, unsavedCaveat, unsavedPaths } from './unsaved';

const askPermission = askPermissionFor('They run on a copy of your files, without a sandbox.');

const CHANGED_MEANWHILE = 'The files changed while the tests ran. Prove them again.';

interface Proved extends ProvedChange {
  runs: Run[];
  /** The files that had unsaved edits when it started. */
  unsaved: string[];
}

/** The latest proof of the user's own change. Its `base` is as it was named. */
export interface ChangeState {
  base: string;
  running?: { activity: string; stop: AbortController };
  problem?: Problem;
  proved?: Proved;
}

export interface ProofWatcher {
  signal?: AbortSignal;
  onActivity?: (label: string) => void;
}

/** Prove My Changes: one proof for each repository, kept until the window closes. */
export class MyChanges implements vscode.Disposable {
  private readonly states = new Map<Project, ChangeState>();
  /** The id of a test change stands for its edits, so accepting one holds for later proofs. */
  private readonly accepted = new WeakMap<Project, string[]>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly progressed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changed.event;
  readonly onDidProgress = this.progressed.event;

  constructor(private readonly projects: Projects) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.progressed,
      onDidChangeUnsaved(() => this.states.size > 0 && this.changed.fire()),
      projects.onDidClose((project) => {
        this.cancel(project);
        this.states.delete(project);
      }),
    );
  }

  stateOf(project: Project): ChangeState | undefined {
    return this.states.get(project);
  }

  /** The result, compared with the user's files now. Absent while there is none. */
  async resultOf(project: Project, readDisk = treeOnDisk) {
    const state = this.states.get(project);
    if (!state?.proved) return undefined;
    const { base, changed, risks } = state.proved;
    // After a commit or a reset, the same name stands for another change than the one that was proven.
    const baseNow = await resolveRange(project.repository.root, state.base).catch(() => undefined);
    return {
      title: titleOfChange(baseNow?.base === base ? state.base : base.slice(0, 7)),
      base,
      changedFiles: changed.length,
      risks,
      ...(await this.compare(project, state.proved, readDisk)),
    };
  }

  /** What goes wrong is kept as the state's problem. A cancelled proof leaves the earlier result. */
  async prove(project: Project, base: string, watcher: ProofWatcher = {}): Promise<'ended' | 'cancelled'> {
    const earlier = this.states.get(project);
    if (earlier?.running) return 'cancelled';
    const running = { activity: 'Reading your changes', stop: new AbortController() };
    const signal = AbortSignal.any([running.stop.signal, watcher.signal ?? running.stop.signal]);
    this.set(project, { base, running });
    const options = { location: vscode.ProgressLocation.Window, title: 'Proving your changes' };
    try {
      const proved = await vscode.window.withProgress(options, (progress) =>
        this.run(project, {
          base,
          fullSuite: false,
          strength: true,
          signal,
          askPermission,
          onActivity: (label) => {
            running.activity = label;
            progress.report({ message: inert(label) });
            watcher.onActivity?.(label);
            this.progressed.fire();
          },
        }),
      );
      signal.throwIfAborted();
      this.set(project, { base, proved });
    } catch (error) {
      this.set(project, signal.aborted ? earlier : { base, problem: problemOf(error) });
    }
    return signal.aborted ? 'cancelled' : 'ended';
  }

  /** A proof of the user's files that an agent has asked for is shown as their own, unless that is running. */
  async proveForAgent(project: Project, request: ChangeToProve): Promise<ProvedChange> {
    const { base, head, signal } = request;
    if (head !== undefined) return proveChange(project, request);
    const proved = await this.run(project, request);
    signal.throwIfAborted();
    if (proved.proof.runs.length > 0 && !this.states.get(project)?.running)
      this.set(project, { base, proved });
    const { proof, isStale } = await this.compare(project, proved);
    return { ...proved, proof: isStale ? unverified(proof.tree, CHANGED_MEANWHILE) : proof };
  }

  accept(project: Project, testChangeId: string): void {
    this.accepted.set(project, [...(this.accepted.get(project) ?? []), testChangeId]);
    this.changed.fire();
  }

  cancel(project: Project): void {
    this.states.get(project)?.running?.stop.abort();
  }

  dispose(): void {
    for (const project of this.states.keys()) this.cancel(project);
    this.subscriptions.dispose();
  }

  private async run(
    project: Project,
    request: Omit<ChangeToProve, 'onRun' | 'reviewTestChanges'>,
  ): Promise<Proved> {
    const unsaved = unsavedPaths(this.projects, project);
    // The proof's own copy of the files is gone when its lines are looked up, so git is given them too.
    await treeOnDisk(project.repository.root);
    const runs: Run[] = [];
    const proved = await proveChange(project, {
      ...request,
      risks: true,
      onRun: (run) => runs.push(run),
      reviewTestChanges: () => Promise.resolve([]),
    });
    return { ...proved, runs, unsaved };
  }

  private async compare(project: Project, { proof, unsaved }: Proved, readDisk = treeOnDisk) {
    const { root } = project.repository;
    // Files that cannot be read may have changed.
    const tree = await readDisk(root).catch(() => undefined);
    const saved =
      tree && tree !== proof.tree ? await changedPaths(root, proof.tree, tree).catch(() => []) : [];
    const dirty = unsavedPaths(this.projects, project);
    const typed = dirty.filter((path) => !unsaved.includes(path));
    const caveats = [...proof.caveats, ...(dirty.length > typed.length ? [unsavedCaveat(dirty)] : [])];
    return {
      proof: { ...withAccepted(proof, this.accepted.get(project) ?? []), caveats },
      isStale: proof.runs.length > 0 && (tree !== proof.tree || typed.length > 0),
      untestedPaths: [...new Set([...saved, ...typed])],
    };
  }

  private set(project: Project, state: ChangeState | undefined): void {
    if (state && this.projects.all().includes(project)) this.states.set(project, state);
    else this.states.delete(project);
    this.changed.fire();
  }
}

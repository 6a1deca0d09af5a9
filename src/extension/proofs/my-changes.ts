import * as vscode from 'vscode';
import { treeOnDisk } from '../../app/kept-tree';
import type { Project } from '../../app/project';
import { proveChange, type ProvedChange } from '../../app/prove-change';
import { titleOfChange } from '../../domain/change-panel';
import { problemOf, type Problem } from '../../domain/problem';
import type { Run } from '../../domain/proof';
import { withAccepted } from '../../domain/verdict';
import { changedPaths } from '../../git/changes';
import { askPermissionFor } from '../ask-permission';
import { withCancellableProgress } from '../progress';
import type { Projects } from '../projects';
import { onDidChangeUnsaved, unsavedCaveat, unsavedPaths } from './unsaved';

const askPermission = askPermissionFor('They run on a copy of your files, with your rights.');

/** The latest proof of the user's own change. Its `base` and `head` are as they were named. */
export interface ChangeState {
  base: string;
  head?: string | undefined;
  running?: { activity: string; stop: AbortController };
  problem?: Problem;
  proved?: ProvedChange & { runs: Run[]; unsaved: string[] };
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
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changed.event;

  constructor(private readonly projects: Projects) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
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
    const { root } = project.repository;
    const { base, changed, risks, unsaved, proof: asRun } = state.proved;
    // What cannot be read cannot be vouched for.
    const tree = await readDisk(root).catch(() => undefined);
    const saved =
      tree && tree !== asRun.tree ? await changedPaths(root, asRun.tree, tree).catch(() => []) : [];
    const dirty = unsavedPaths(this.projects, project);
    const typed = dirty.filter((path) => !unsaved.includes(path));
    const caveats = [...asRun.caveats, ...(dirty.length > typed.length ? [unsavedCaveat(dirty)] : [])];
    return {
      title: titleOfChange(state.base, state.head),
      proof: { ...withAccepted(asRun, this.accepted.get(project) ?? []), caveats },
      base,
      changedFiles: changed.length,
      risks,
      isStale: asRun.runs.length > 0 && (tree !== asRun.tree || typed.length > 0),
      untestedPaths: [...new Set([...saved, ...typed])],
    };
  }

  /** What goes wrong is kept as the state's problem. A cancelled proof leaves the earlier result. */
  async prove(project: Project, base: string, watcher: ProofWatcher = {}): Promise<'ended' | 'cancelled'> {
    const earlier = this.states.get(project);
    if (earlier?.running) return 'cancelled';
    const running = { activity: 'Reading your changes', stop: new AbortController() };
    const runs: Run[] = [];
    this.set(project, { base, running });
    return withCancellableProgress('Proving your changes', async (cancelled, report) => {
      const signal = AbortSignal.any([cancelled, running.stop.signal, watcher.signal ?? cancelled]);
      try {
        const unsaved = await this.beforeProof(project);
        const proved = await proveChange(project, {
          base,
          fullSuite: false,
          strength: true,
          risks: true,
          signal,
          askPermission,
          onActivity: (label) => {
            running.activity = label;
            report(label);
            watcher.onActivity?.(label);
            this.changed.fire();
          },
          onRun: (run) => runs.push(run),
          reviewTestChanges: () => Promise.resolve([]),
        });
        signal.throwIfAborted();
        this.set(project, { base, proved: { ...proved, runs, unsaved } });
      } catch (error) {
        this.set(project, signal.aborted ? earlier : { base, problem: problemOf(error) });
      }
      return signal.aborted ? 'cancelled' : 'ended';
    });
  }

  /**
   * Gives the files that have unsaved edits. It also stores the saved files as git objects, since
   * the proof's own copy is gone when its lines are looked up.
   */
  async beforeProof(project: Project): Promise<string[]> {
    const unsaved = unsavedPaths(this.projects, project);
    await treeOnDisk(project.repository.root);
    return unsaved;
  }

  /** Shows a proof that an agent asked for, unless the user's own is running. */
  adopt(project: Project, state: ChangeState): void {
    if (!this.states.get(project)?.running) this.set(project, state);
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

  private set(project: Project, state: ChangeState | undefined): void {
    if (state && this.projects.all().includes(project)) this.states.set(project, state);
    else this.states.delete(project);
    this.changed.fire();
  }
}

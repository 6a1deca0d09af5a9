import PQueue from 'p-queue';
import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { problemOf } from '../../domain/problem';
import type { JobSummary } from '../../app/jobs/read';
import type { Projects } from '../projects';
import { soon } from '../soon';
import { watchCheckout } from '../watch-checkout';
import { placeFiles } from './lines';
import type { MyChanges } from './my-changes';
import { jobsToShow, readProofs, type PlacedProof, type ShownProof } from './shown';

const PAUSE_MILLISECONDS = 200;

interface Followed {
  jobs: JobSummary[];
  proofs: ShownProof[];
  watcher?: vscode.Disposable | undefined;
}

const pathsOf = ({ proof }: ShownProof) => [
  ...new Set([...(proof.coverage ?? []), ...(proof.strength?.gaps ?? [])].map(({ path }) => path)),
];

/** Follows the proofs of the user's change and of jobs: whether they hold, and where their lines are now. */
export class ProofResults implements vscode.Disposable {
  private readonly followed = new Map<Project, Followed>();
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly changed = new vscode.EventEmitter<PlacedProof[]>();
  private readonly readSoon = soon(PAUSE_MILLISECONDS, () => this.queue.size > 1 || this.refresh());
  private readonly placeSoon = soon(
    PAUSE_MILLISECONDS,
    () => this.queue.size > 0 || this.queue.add(() => this.place()),
  );
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly projects: Projects,
    private readonly myChanges: MyChanges,
  ) {
    const edited = ({ uri }: vscode.TextDocument) => {
      const isMarked = (one: ShownProof) =>
        pathsOf(one).includes(projects.relativePath(one.project, uri) ?? '');
      if (this.proofs.some(isMarked)) this.placeSoon();
    };
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.readSoon,
      this.placeSoon,
      myChanges.onDidChange(this.readSoon),
      projects.onDidOpen((project) => this.follow(project)),
      projects.onDidClose((project) => {
        this.followed.get(project)?.watcher?.dispose();
        this.followed.delete(project);
        this.readSoon();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => edited(document)),
      vscode.workspace.onDidCloseTextDocument(edited),
    );
  }

  refresh(): Promise<void> {
    return this.queue.add(async () => {
      for (const [project, followed] of this.followed) await this.read(project, followed);
      await this.place();
    });
  }

  dispose(): void {
    for (const { watcher } of this.followed.values()) watcher?.dispose();
    this.followed.clear();
    this.subscriptions.dispose();
  }

  private get proofs(): ShownProof[] {
    return [...this.followed.values()].flatMap(({ proofs }) => proofs);
  }

  private follow(project: Project): void {
    const followed: Followed = { jobs: [], proofs: [] };
    this.followed.set(project, followed);
    const readJobs = jobsToShow(project);
    const check = () => {
      if (!this.followed.has(project)) return;
      const jobs = readJobs();
      if (JSON.stringify(jobs) === JSON.stringify(followed.jobs)) return;
      followed.jobs = jobs;
      this.readSoon();
    };
    project.events.on('changed', check);
    check();
  }

  private async read(project: Project, followed: Followed): Promise<void> {
    followed.proofs = await readProofs(project, this.myChanges, followed.jobs).catch((error: unknown) => {
      project.host.log(`The proofs could not be read. ${problemOf(error).message}`);
      return [];
    });
    if (followed.proofs.length > 0 && this.followed.has(project))
      followed.watcher ??= watchCheckout(
        this.projects,
        project,
        this.readSoon,
        () => followed.proofs.length > 0,
      );
  }

  private async place(): Promise<void> {
    const placed = this.proofs.map(async (shown) => {
      const range = { ...shown, tree: shown.proof.tree };
      const files = await placeFiles(this.projects, range, pathsOf(shown)).catch(
        () => new Map<never, never>(),
      );
      return { ...shown, files };
    });
    this.changed.fire(await Promise.all(placed));
  }
}

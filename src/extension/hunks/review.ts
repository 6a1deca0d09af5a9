import PQueue from 'p-queue';
import * as vscode from 'vscode';
import { actOnJob } from '../../app/jobs/act';
import type { Project } from '../../app/project';
import { isDelivered } from '../../domain/delivery';
import type { Decision } from '../../domain/job/job';
import { badInput, problemOf } from '../../domain/problem';
import { counted } from '../../domain/text';
import { listJobs, getJob, type JobSummary } from '../../app/jobs/read';
import type { Projects } from '../projects';
import { soon } from '../soon';
import { setContext } from '../workbench';
import { deliver } from './deliver';
import { shareEncodings } from './encodings';
import { History } from './history';
import {
  firstLine,
  hunkIdsOf,
  isRechecking,
  loadOffer,
  type Offer,
  type Placed,
  placeOffers,
  sameUri,
  textNow,
} from './offers';
import { HunkThreads } from './threads';
import { provideVersions, showAllFiles, shownUri, textColumn } from './versions';

const TYPING_PAUSE_MILLISECONDS = 120;
/** Loading a job takes git, so with many of them a decision gets its turn in between. */
const NEW_JOBS_A_REFRESH = 4;

/** The hunks of every ready job, shown and decided in the user's own files. */
export class HunkReview {
  /** The undecided hunks: job by job, file by file, top to bottom. */
  hunks: Placed[] = [];
  readonly threads = new HunkThreads();
  /** The ready jobs, those being rechecked, and those finished in this window, which Undo can still reopen. */
  private offers: Offer[] = [];
  /** A decision's edit and its record are one step, which no refresh may come between. */
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly history: History;
  private readonly subscriptions: vscode.Disposable;
  private readonly refreshSoon = soon(TYPING_PAUSE_MILLISECONDS, () => this.refresh());
  /** Jobs that have had their turn to load. One that gave no offer must not keep the refreshing going. */
  private readonly tried = new Set<string>();
  private disposed = false;

  constructor(private readonly projects: Projects) {
    const watch = (project: Project) => {
      project.events.on('changed', this.refreshSoon);
      this.refreshSoon();
    };
    this.history = new History(
      (uri) => this.offers.some(({ files }) => files.some((file) => sameUri(file.uri, uri))),
      this.refreshSoon,
    );
    this.subscriptions = vscode.Disposable.from(
      this.refreshSoon,
      this.threads,
      this.history,
      provideVersions(projects),
      shareEncodings(projects),
      projects.onDidOpen(watch),
      projects.onDidClose(this.refreshSoon),
      vscode.window.onDidChangeVisibleTextEditors(() => this.threads.markLines()),
    );
  }

  /** Opens a hunk in its file; by default the job's first undecided one. */
  async show(project: Project, jobId: string, hunkId?: string): Promise<void> {
    await this.refresh();
    const offer = await loadOffer(this.projects, project, jobId);
    if (offer.job.stack) return showAllFiles(offer);
    const placed = (await placeOffers([offer])).flat();
    const wanted =
      placed.find(({ hunk }) => (hunkId ? hunk.id === hunkId : !offer.job.decisions[hunk.id])) ?? placed[0];
    if (!wanted) throw badInput('This job has no hunks on offer.');
    await this.reveal(wanted);
  }

  async showAllFiles(project: Project, jobId: string): Promise<void> {
    await showAllFiles(await loadOffer(this.projects, project, jobId));
  }

  /** `'all'` is every undecided hunk, or with `null`, which reopens, every decided one. */
  async decide(
    project: Project,
    jobId: string,
    hunkIds: readonly string[] | 'all',
    decision: Decision | null,
  ): Promise<void> {
    const conflicts = await this.queue.add(async () => {
      const offer = await loadOffer(this.projects, project, jobId);
      const offered = hunkIdsOf(offer);
      const ids =
        hunkIds === 'all'
          ? offered.filter((id) => id in offer.job.decisions === (decision === null))
          : hunkIds;
      if (isRechecking(offer.job)) {
        throw badInput('Hunks can be decided again once the tests of what you kept have finished.');
      }
      if (!['ready', 'done'].includes(offer.job.status) || ids.some((id) => !offered.includes(id))) {
        throw badInput('That hunk is out of date. Open the job to see its current change.');
      }
      if (!this.offers.some(({ job }) => job.id === jobId)) this.offers.push(offer);
      const delivery = await deliver(offer, ids, decision);
      const decisions = Object.fromEntries(delivery.decided.map(({ hunk }) => [hunk.id, decision]));
      this.history.watchUnsaved(delivery.unsaved);
      // Saved first, or the proof would show as stale in between. The decision holds even if a save fails.
      await delivery.save().finally(() => actOnJob(project, jobId, { type: 'decide', decisions }));
      await this.closePreviews(delivery.decided);
      return delivery.conflicts;
    });
    await this.refresh();
    if (conflicts.length > 0) void this.warnOfConflicts(conflicts);
  }

  async reveal(placed: Placed): Promise<void> {
    const line = firstLine(placed);
    const selection = new vscode.Range(line, 0, line, 0);
    const editor = await vscode.window.showTextDocument(shownUri(placed), {
      viewColumn: textColumn(),
      selection,
    });
    this.threads.expand(placed);
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
  }

  /** Brings jobs, places and threads up to date. */
  refresh(): Promise<void> {
    this.refreshSoon.dispose();
    return this.queue.add(async () => {
      const undone = this.history.take();
      const offers: Offer[] = [];
      const hunks: Placed[] = [];
      for (const project of this.disposed ? [] : this.projects.all()) {
        try {
          for (const [loaded, placed] of await this.placedOffersOf(project)) {
            let offer = loaded;
            const jobId = offer.job.id;
            const decisions = undone(placed);
            if (isRechecking(offer.job)) {
              this.history.putBack(placed.filter(({ hunk }) => hunk.id in decisions).map(({ uri }) => uri));
            } else if (Object.keys(decisions).length > 0) {
              await actOnJob(project, jobId, { type: 'decide', decisions });
              offer = await loadOffer(this.projects, project, jobId);
            }
            offers.push(offer);
            hunks.push(...placed.filter(({ hunk }) => !offer.job.decisions[hunk.id]));
          }
        } catch (error) {
          project.host.log(`The hunks could not be shown: ${problemOf(error).message}`);
        }
      }
      if (this.disposed) return;
      [this.offers, this.hunks] = [offers, hunks];
      this.threads.draw(hunks);
      // Which of the two a `when` clause compares depends on whether the window is remote.
      const paths = hunks.flatMap(({ uri }) => [uri.path, uri.fsPath]);
      setContext('hunkPaths', [...new Set(paths)]);
      setContext('hasHunks', hunks.length > 0);
    });
  }

  dispose(): void {
    this.disposed = true;
    this.subscriptions.dispose();
  }

  private async placedOffersOf(project: Project): Promise<[Offer, Placed[]][]> {
    const offers = await Promise.all(this.jobsOf(project).map((job) => this.offerOf(project, job)));
    // A stack's job builds on work that the user's files lack.
    const own = offers.filter(({ job }) => !job.stack);
    const placed = await placeOffers(own);
    return own.map((offer, index) => [offer, placed[index] ?? []]);
  }

  /** Asks git only about a job that has changed, for this runs at every pause in typing. */
  private async offerOf(project: Project, { id, revision }: JobSummary): Promise<Offer> {
    const known = this.offers.find((offer) => offer.project === project && offer.job.id === id);
    return known?.job.revision === revision ? known : loadOffer(this.projects, project, id);
  }

  private jobsOf(project: Project): JobSummary[] {
    const known = new Set(this.offers.map(({ job }) => job.id));
    const isKnown = (id: string) => known.has(id);

    const mayReopen = (id: string) => !isDelivered(getJob(project, id).delivery);
    const offering = listJobs(project).filter(
      ({ id, status }) =>
        status === 'ready' ||
        (isKnown(id) && (status === 'done' ? mayReopen(id) : isRechecking(getJob(project, id)))),
    );
    const later = offering
      .filter(({ id }) => !isKnown(id) && !this.tried.has(id))
      .slice(0, -NEW_JOBS_A_REFRESH);
    if (later.length > 0) this.refreshSoon();
    const now = offering.filter((job) => !later.includes(job));
    for (const { id } of now) this.tried.add(id);
    return now;
  }

  /** Closes the read-only previews of decided hunks. One that was on show gives way to the new file. */
  private async closePreviews(decided: Placed[]): Promise<void> {
    for (const placed of decided.filter(({ fileExists }) => !fileExists)) {
      const tabs = vscode.window.tabGroups.all
        .flatMap((group) => group.tabs)
        .filter(({ input }) => input instanceof vscode.TabInputText && sameUri(input.uri, shownUri(placed)));
      const viewColumn = tabs.find(({ isActive }) => isActive)?.group.viewColumn;
      // Tabs are closed first: opening an editor makes the ones in hand invalid.
      await vscode.window.tabGroups.close(tabs);
      if (viewColumn && (await textNow(placed.offer, placed)) !== undefined) {
        await vscode.window.showTextDocument(placed.uri, { viewColumn });
      }
    }
  }

  private async warnOfConflicts(conflicts: Placed[]): Promise<void> {
    const message = `${counted(conflicts.length, 'hunk')} could not be accepted, because the same lines have changed in your files.`;
    const [first] = conflicts;
    if ((await vscode.window.showWarningMessage(message, 'Show Conflict')) && first) {
      await this.show(first.offer.project, first.offer.job.id, first.hunk.id);
    }
  }
}

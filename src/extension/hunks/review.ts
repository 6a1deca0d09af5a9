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
import { applyDecision } from './apply-decision';
import { shareEncodings } from './encodings';
import { History } from './history';
import {
  firstLine,
  hunkIdsOf,
  isRechecking,
  loadProposal,
  type Proposal,
  type PlacedHunk,
  placeProposals,
  sameUri,
  textNow,
} from './proposals';
import { HunkThreads } from './threads';
import { provideVersions, showAllFiles, shownUri, textColumn } from './versions';

const TYPING_PAUSE_MILLISECONDS = 120;
/** Loading a job takes git, so with many of them a decision gets its turn in between. */
const NEW_JOBS_A_REFRESH = 4;

/** The hunks of every ready job, shown and decided in the user's own files. */
export class HunkReview {
  /** The undecided hunks: job by job, file by file, top to bottom. */
  hunks: PlacedHunk[] = [];
  readonly threads = new HunkThreads();
  /** The ready jobs, those being rechecked, and those finished in this window, which Undo can still reopen. */
  private proposals: Proposal[] = [];
  /** A decision's edit and its record are one step, which no refresh may come between. */
  private readonly queue = new PQueue({ concurrency: 1 });
  private readonly history: History;
  private readonly subscriptions: vscode.Disposable;
  private readonly refreshSoon = soon(TYPING_PAUSE_MILLISECONDS, () => this.refresh());
  /** Jobs that have had their turn to load. One that failed to load must not keep the refreshing going. */
  private readonly tried = new Set<string>();
  private disposed = false;

  constructor(private readonly projects: Projects) {
    const watch = (project: Project) => {
      project.events.on('changed', this.refreshSoon);
      this.refreshSoon();
    };
    this.history = new History(
      (uri) => this.proposals.some(({ files }) => files.some((file) => sameUri(file.uri, uri))),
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
      vscode.window.onDidChangeActiveColorTheme(() => this.threads.redraw()),
    );
  }

  /** Opens a hunk in its file; by default the job's first undecided one. */
  async show(project: Project, jobId: string, hunkId?: string): Promise<void> {
    await this.refresh();
    const proposal = await loadProposal(this.projects, project, jobId);
    if (proposal.job.stack) return showAllFiles(proposal);
    const placed = (await placeProposals([proposal])).flat();
    const wanted =
      placed.find(({ hunk }) => (hunkId ? hunk.id === hunkId : !proposal.job.decisions[hunk.id])) ??
      placed[0];
    if (!wanted) throw badInput('This job has no hunks to review.');
    await this.reveal(wanted);
  }

  async showAllFiles(project: Project, jobId: string): Promise<void> {
    await showAllFiles(await loadProposal(this.projects, project, jobId));
  }

  /** `'all'` is every undecided hunk, or with `null`, which reopens, every decided one. */
  async decide(
    project: Project,
    jobId: string,
    hunkIds: readonly string[] | 'all',
    decision: Decision | null,
  ): Promise<void> {
    const conflicts = await this.queue.add(async () => {
      const proposal = await loadProposal(this.projects, project, jobId);
      const proposed = hunkIdsOf(proposal);
      const ids =
        hunkIds === 'all'
          ? proposed.filter((id) => id in proposal.job.decisions === (decision === null))
          : hunkIds;
      if (isRechecking(proposal.job)) {
        throw badInput('The tests are running. Accept or reject hunks when they have finished.');
      }
      if (!['ready', 'done'].includes(proposal.job.status) || ids.some((id) => !proposed.includes(id))) {
        throw badInput('That hunk is out of date. Open the job to see its current change.');
      }
      if (!this.proposals.some(({ job }) => job.id === jobId)) this.proposals.push(proposal);
      const applied = await applyDecision(proposal, ids, decision);
      const decisions = Object.fromEntries(applied.decided.map(({ hunk }) => [hunk.id, decision]));
      this.history.watchUnsaved(applied.unsaved);
      // Saved first, or the proof would show as stale in between. The decision holds even if a save fails.
      await applied.save().finally(() => actOnJob(project, jobId, { type: 'decide', decisions }));
      await this.closePreviews(applied.decided);
      return applied.conflicts;
    });
    await this.refresh();
    if (conflicts.length > 0) void this.warnOfConflicts(conflicts);
  }

  async reveal(placed: PlacedHunk): Promise<void> {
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
      const proposals: Proposal[] = [];
      const hunks: PlacedHunk[] = [];
      for (const project of this.disposed ? [] : this.projects.all()) {
        try {
          for (const [loaded, placed] of await this.placedProposalsOf(project)) {
            let proposal = loaded;
            const jobId = proposal.job.id;
            const decisions = undone(placed);
            if (isRechecking(proposal.job)) {
              this.history.putBack(placed.filter(({ hunk }) => hunk.id in decisions).map(({ uri }) => uri));
            } else if (Object.keys(decisions).length > 0) {
              await actOnJob(project, jobId, { type: 'decide', decisions });
              proposal = await loadProposal(this.projects, project, jobId);
            }
            proposals.push(proposal);
            hunks.push(...placed.filter(({ hunk }) => !proposal.job.decisions[hunk.id]));
          }
        } catch (error) {
          project.host.log(`The hunks could not be shown: ${problemOf(error).message}`);
        }
      }
      if (this.disposed) return;
      [this.proposals, this.hunks] = [proposals, hunks];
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

  private async placedProposalsOf(project: Project): Promise<[Proposal, PlacedHunk[]][]> {
    const proposals = await Promise.all(this.jobsOf(project).map((job) => this.proposalOf(project, job)));
    // A stack's job builds on work that the user's files lack.
    const own = proposals.filter(({ job }) => !job.stack);
    const placed = await placeProposals(own);
    return own.map((proposal, index) => [proposal, placed[index] ?? []]);
  }

  /** Asks git only about a job that has changed, for this runs at every pause in typing. */
  private async proposalOf(project: Project, { id, revision }: JobSummary): Promise<Proposal> {
    const known = this.proposals.find((proposal) => proposal.project === project && proposal.job.id === id);
    return known?.job.revision === revision ? known : loadProposal(this.projects, project, id);
  }

  private jobsOf(project: Project): JobSummary[] {
    const known = new Set(this.proposals.map(({ job }) => job.id));
    const isKnown = (id: string) => known.has(id);

    const mayReopen = (id: string) => !isDelivered(getJob(project, id).delivery);
    const proposing = listJobs(project).filter(
      ({ id, status }) =>
        status === 'ready' ||
        (isKnown(id) && (status === 'done' ? mayReopen(id) : isRechecking(getJob(project, id)))),
    );
    const later = proposing
      .filter(({ id }) => !isKnown(id) && !this.tried.has(id))
      .slice(0, -NEW_JOBS_A_REFRESH);
    if (later.length > 0) this.refreshSoon();
    const now = proposing.filter((job) => !later.includes(job));
    for (const { id } of now) this.tried.add(id);
    return now;
  }

  /** Closes the read-only previews of decided hunks. A visible one is replaced by the new file. */
  private async closePreviews(decided: PlacedHunk[]): Promise<void> {
    for (const placed of decided.filter(({ fileExists }) => !fileExists)) {
      const tabs = vscode.window.tabGroups.all
        .flatMap((group) => group.tabs)
        .filter(({ input }) => input instanceof vscode.TabInputText && sameUri(input.uri, shownUri(placed)));
      const viewColumn = tabs.find(({ isActive }) => isActive)?.group.viewColumn;
      // Tabs are closed first: opening an editor makes the ones in hand invalid.
      await vscode.window.tabGroups.close(tabs);
      if (viewColumn && (await textNow(placed.proposal, placed)) !== undefined) {
        await vscode.window.showTextDocument(placed.uri, { viewColumn });
      }
    }
  }

  private async warnOfConflicts(conflicts: PlacedHunk[]): Promise<void> {
    const message = `${counted(conflicts.length, 'hunk')} could not be accepted, because the same lines have changed in your files.`;
    const [first] = conflicts;
    if ((await vscode.window.showWarningMessage(message, 'Show Conflict')) && first) {
      await this.show(first.proposal.project, first.proposal.job.id, first.hunk.id);
    }
  }
}

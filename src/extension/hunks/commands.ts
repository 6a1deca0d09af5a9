import * as vscode from 'vscode';
import { actOnJob } from '../../app/jobs/act';
import type { Decision } from '../../domain/job/job';
import type { Guard } from '../guard';
import { inert } from '../text';
import { firstLine, lastLine, type Proposal, type PlacedHunk, sameUri } from './proposals';
import type { HunkReview } from './review';
import { compare, shownUri } from './versions';

const isSame = (a: PlacedHunk, b: PlacedHunk) =>
  a.proposal.job.id === b.proposal.job.id && a.hunk.id === b.hunk.id;

/** Finds what a command means by its argument, the cursor or a question, and does it. */
class HunkCommands {
  /** Several jobs can have a hunk on one line, so the cursor alone cannot say which was reached. */
  private reached: PlacedHunk | undefined;

  constructor(private readonly review: HunkReview) {}

  /** `thread` is given by a thread's button. From the keyboard, the next hunk follows. */
  async decideHunk(thread: unknown, decision: Decision): Promise<void> {
    const clicked = this.review.threads.hunkOf(thread);
    const placed = clicked ?? (await this.atCursor());
    if (!placed) return;
    const index = this.inOrder().findIndex((other) => isSame(other, placed));
    await this.review.decide(placed.proposal.project, placed.proposal.job.id, [placed.hunk.id], decision);
    const hunks = this.inOrder();
    if (!clicked) await this.go(hunks[index] ?? hunks[0]);
  }

  async decideFile(uri: unknown, decision: Decision): Promise<void> {
    const hunks = this.inFile(uri);
    const proposal = await this.pickProposal(hunks);
    const ids = hunks.filter((placed) => placed.proposal === proposal).map(({ hunk }) => hunk.id);
    if (proposal) await this.review.decide(proposal.project, proposal.job.id, ids, decision);
  }

  /** Acts on the job whose hunks are in the file, else on the one that the user picks. */
  async onJob(uri: unknown, act: (proposal: Proposal) => Promise<void>): Promise<void> {
    const here = this.inFile(uri);
    const proposal = await this.pickProposal(here.length > 0 ? here : this.review.hunks);
    if (proposal) await act(proposal);
  }

  async onHunk(thread: unknown, act: (placed: PlacedHunk) => Promise<void>): Promise<void> {
    const placed = this.review.threads.hunkOf(thread) ?? (await this.atCursor());
    if (placed) await act(placed);
  }

  async step(direction: 1 | -1): Promise<void> {
    const hunks = direction === 1 ? this.inOrder() : this.inOrder().reverse();
    const editor = vscode.window.activeTextEditor;
    const line = editor?.selection.active.line ?? 0;
    const here = hunks.filter((placed) => editor && sameUri(shownUri(placed), editor.document.uri));
    const current = this.underCursor(here, line);
    const ahead = current ? undefined : here.find((placed) => (firstLine(placed) - line) * direction > 0);
    const last = current ?? here.at(-1);
    await this.go(ahead ?? hunks[last ? (hunks.indexOf(last) + 1) % hunks.length : 0]);
  }

  /** File by file, each from the top, whichever job a hunk belongs to. */
  private inOrder(): PlacedHunk[] {
    const { hunks } = this.review;
    const files = hunks.map((placed) => shownUri(placed).toString());
    const fileOf = (placed: PlacedHunk) => files.indexOf(shownUri(placed).toString());
    return hunks.toSorted((a, b) => fileOf(a) - fileOf(b) || firstLine(a) - firstLine(b));
  }

  private inFile(argument: unknown): PlacedHunk[] {
    const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
    return this.review.hunks.filter((placed) => placed.uri.path === uri?.path);
  }

  private underCursor(hunks: PlacedHunk[], line: number): PlacedHunk | undefined {
    const under = hunks.filter((placed) => firstLine(placed) <= line && line <= lastLine(placed));
    return under.find((placed) => this.reached && isSame(placed, this.reached)) ?? under[0];
  }

  /** The hunk nearest the cursor. One that is out of sight is shown instead, so that no key decides blindly. */
  private async atCursor(): Promise<PlacedHunk | undefined> {
    const editor = vscode.window.activeTextEditor;
    const line = editor?.selection.active.line ?? 0;
    const here = this.inOrder().filter((placed) => editor && sameUri(shownUri(placed), editor.document.uri));
    const distance = (placed: PlacedHunk) => Math.max(firstLine(placed) - line, line - lastLine(placed));
    const nearest = this.underCursor(here, line) ?? here.toSorted((a, b) => distance(a) - distance(b))[0];
    const inSight = (placed: PlacedHunk) =>
      editor?.visibleRanges.some(
        ({ start, end }) => firstLine(placed) <= end.line && start.line <= lastLine(placed),
      );
    if (nearest && inSight(nearest)) return nearest;
    await this.go(nearest ?? this.review.hunks[0]);
    return undefined;
  }

  private async go(placed: PlacedHunk | undefined): Promise<void> {
    this.reached = placed;
    if (placed) await this.review.reveal(placed);
  }

  private async pickProposal(hunks: PlacedHunk[]): Promise<Proposal | undefined> {
    const proposals = [...new Set(hunks.map(({ proposal }) => proposal))];
    if (proposals.length <= 1) return proposals[0];
    const items = proposals.map((proposal) => ({
      label: inert(proposal.job.issue.title),
      description: inert(proposal.project.repository.name),
      proposal,
    }));
    return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a job' }))?.proposal;
  }
}

async function requestChanges({ proposal: { project, job }, hunk }: PlacedHunk): Promise<void> {
  const instruction = await vscode.window.showInputBox({
    title: 'Request Changes to This Hunk',
    prompt: 'What should be different? What you have accepted is kept.',
    ignoreFocusOut: true,
  });
  if (!instruction?.trim()) return;
  await actOnJob(project, job.id, { type: 'requestChanges', instruction, hunkId: hunk.id });
}

export function registerHunkCommands(review: HunkReview, guard: Guard): vscode.Disposable {
  const commands = new HunkCommands(review);
  const decideAll = (uri: unknown, decision: Decision) =>
    commands.onJob(uri, ({ project, job }) => review.decide(project, job.id, 'all', decision));
  const table: Record<string, (argument: unknown) => Promise<void>> = {
    accept: (thread) => commands.decideHunk(thread, 'accepted'),
    reject: (thread) => commands.decideHunk(thread, 'rejected'),
    requestChanges: (thread) => commands.onHunk(thread, requestChanges),
    compare: (thread) => commands.onHunk(thread, compare),
    acceptFile: (uri) => commands.decideFile(uri, 'accepted'),
    rejectFile: (uri) => commands.decideFile(uri, 'rejected'),
    acceptAll: (uri) => decideAll(uri, 'accepted'),
    rejectAll: (uri) => decideAll(uri, 'rejected'),
    next: () => commands.step(1),
    previous: () => commands.step(-1),
    showAllFiles: (uri) => commands.onJob(uri, ({ project, job }) => review.showAllFiles(project, job.id)),
  };
  return vscode.Disposable.from(
    ...Object.entries(table).map(([name, run]) =>
      vscode.commands.registerCommand(`fixwright.hunks.${name}`, (argument: unknown) =>
        guard(async () => {
          const isThread = typeof argument === 'object' && argument !== null && 'comments' in argument;
          // A second click may come after its thread has gone, and must not fall on another hunk.
          if (isThread && !review.threads.hunkOf(argument)) return;
          if (!isThread) await review.refresh();
          await run(argument);
        }),
      ),
    ),
  );
}

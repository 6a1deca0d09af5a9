import * as vscode from 'vscode';
import { shorten } from '../../domain/text';
import { hunkIdsOf, type PlacedHunk, sameUri } from './proposals';
import { threadText } from './thread-text';
import { shownUri } from './versions';

/** A thread opens below its range, and at the top of the file if it has none. */
function rangeOf({ change, fileExists, start, end }: PlacedHunk): vscode.Range | undefined {
  if (change.action !== 'change' || !fileExists || end === 0) return undefined;
  return new vscode.Range(Math.min(start, end - 1), 0, end - 1, 0);
}

/** High-contrast themes have only the border, and the others only the background. */
const lineMarks = (background: string, border: string, ruler: string) =>
  vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(background),
    border: '1px dashed',
    borderColor: new vscode.ThemeColor(border),
    overviewRulerColor: new vscode.ThemeColor(ruler),
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });

/** Draws the undecided hunks: a comment thread for each, and marks on the lines that it concerns. */
export class HunkThreads {
  private readonly controller = vscode.comments.createCommentController('fixwright', 'Fixwright');
  private readonly marks = {
    removed: lineMarks(
      'diffEditor.removedLineBackground',
      'diffEditor.removedTextBorder',
      'editorOverviewRuler.deletedForeground',
    ),
    added: lineMarks(
      'diffEditor.insertedLineBackground',
      'diffEditor.insertedTextBorder',
      'editorOverviewRuler.addedForeground',
    ),
    conflict: lineMarks(
      'merge.commonContentBackground',
      'merge.border',
      'editorOverviewRuler.warningForeground',
    ),
  };
  private drawn = new Map<string, { thread: vscode.CommentThread; placed: PlacedHunk }>();

  hunkOf(thread: unknown): PlacedHunk | undefined {
    return [...this.drawn.values()].find((entry) => entry.thread === thread)?.placed;
  }

  expand(placed: PlacedHunk): void {
    const thread = this.drawn.get(keyOf(placed))?.thread;
    if (thread) thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
  }

  draw(hunks: PlacedHunk[]): void {
    const old = this.drawn;
    this.drawn = new Map();
    for (const placed of hunks) {
      const key = keyOf(placed);
      const thread = old.get(key)?.thread ?? this.create(placed);
      old.delete(key);
      thread.range = rangeOf(placed);
      this.drawn.set(key, { thread, placed });
    }
    for (const { thread } of old.values()) thread.dispose();
    this.markLines();
  }

  /** A comment's code keeps the colours of the theme that it was first drawn in. */
  redraw(): void {
    const hunks = [...this.drawn.values()].map(({ placed }) => placed);
    this.draw([]);
    this.draw(hunks);
  }

  markLines(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = { removed: [], added: [], conflict: [] } as Record<
        keyof typeof this.marks,
        vscode.Range[]
      >;
      for (const { thread, placed } of this.drawn.values()) {
        const { state, start, end, change, added } = placed;
        if (!sameUri(thread.uri, editor.document.uri) || state === 'applied') continue;
        if (state === 'open' && change.action === 'create')
          ranges.added.push(new vscode.Range(0, 0, Math.max(0, added.length - 1), 0));
        else if (start < end)
          ranges[state === 'open' ? 'removed' : 'conflict'].push(new vscode.Range(start, 0, end - 1, 0));
      }
      for (const kind of ['removed', 'added', 'conflict'] as const)
        editor.setDecorations(this.marks[kind], ranges[kind]);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.controller, ...Object.values(this.marks)).dispose();
  }

  private create(placed: PlacedHunk): vscode.CommentThread {
    const { proposal, hunk, state } = placed;
    const ids = hunkIdsOf(proposal);
    const comment: vscode.Comment = {
      author: { name: 'Fixwright' },
      label: shorten(proposal.job.issue.title, 60),
      body: Object.assign(new vscode.MarkdownString(threadText(placed)), { supportHtml: true }),
      mode: vscode.CommentMode.Preview,
    };
    // The editor takes a missing range, which makes a thread of the whole file, though its types don't say so.
    const thread = this.controller.createCommentThread(shownUri(placed), rangeOf(placed) as vscode.Range, [
      comment,
    ]);
    thread.label = `${state === 'conflict' ? 'Conflict in hunk' : 'Hunk'} ${ids.indexOf(hunk.id) + 1} of ${ids.length} (+${hunk.added.length} −${hunk.removed.length})`;
    thread.contextValue = state;
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}

/** Whatever a thread cannot change once it exists. */
const keyOf = (placed: PlacedHunk) =>
  [
    placed.proposal.job.id,
    placed.proposal.job.work.head,
    placed.hunk.id,
    placed.state,
    shownUri(placed).toString(),
    !rangeOf(placed),
  ].join('\n');

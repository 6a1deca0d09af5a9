import * as vscode from 'vscode';
import { counted, shorten } from '../../domain/text';
import { hunkIdsOf, type Placed, sameUri } from './offers';
import { shownUri } from './versions';

const SHOWN_LINES = 200;
const LINE_THAT_FITS = 55;

function diffOf(markdown: vscode.MarkdownString, removed: string[], added: string[]): vscode.MarkdownString {
  const lines = [...removed.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)];
  const shown = lines.slice(0, SHOWN_LINES);
  // A scroll bar is drawn over the block's last line.
  if (shown.some((line) => line.length > LINE_THAT_FITS)) shown.push(' ');
  markdown.appendCodeblock(shown.join('\n'), 'diff');
  const more = lines.length - SHOWN_LINES;
  return more > 0
    ? markdown.appendText(`And ${counted(more, 'more line')}; Compare shows them all.`)
    : markdown;
}

function conflictOf({ change, fileExists }: Placed): string {
  if (change.action === 'create') return 'A different file now has this name.';
  if (change.action === 'delete') return 'This file was to be deleted, but has changed since the job began.';
  return fileExists
    ? 'These lines have changed since the job began.'
    : 'This file was deleted or moved since the job began.';
}

function bodyOf(placed: Placed): vscode.MarkdownString {
  const { state, change, removed, added } = placed;
  const markdown = new vscode.MarkdownString();
  if (state === 'applied') return markdown.appendText('Your file already has this change.');
  if (state === 'conflict') {
    markdown.appendText(
      `${conflictOf(placed)} Compare and merge by hand, or reject the hunk to keep what you have.`,
    );
    return change.action === 'change' ? diffOf(markdown, removed, added) : markdown;
  }
  if (change.action === 'create') return markdown.appendText('Create this file.');
  if (change.action === 'delete') return markdown.appendText('Delete this file.');
  // The lines that go are marked right above, so only those that come are shown.
  return added.length > 0
    ? diffOf(markdown, [], added)
    : markdown.appendText(`Remove the ${counted(removed.length, 'line')} above.`);
}

/** A thread opens below its range, and at the top of the file if it has none. */
function rangeOf({ change, fileExists, start, end }: Placed): vscode.Range | undefined {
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
  private drawn = new Map<string, { thread: vscode.CommentThread; placed: Placed }>();

  hunkOf(thread: unknown): Placed | undefined {
    return [...this.drawn.values()].find((entry) => entry.thread === thread)?.placed;
  }

  expand(placed: Placed): void {
    const thread = this.drawn.get(keyOf(placed))?.thread;
    if (thread) thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
  }

  draw(hunks: Placed[]): void {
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

  private create(placed: Placed): vscode.CommentThread {
    const { offer, hunk, state } = placed;
    const ids = hunkIdsOf(offer);
    const comment: vscode.Comment = {
      author: { name: 'Fixwright' },
      label: shorten(offer.job.issue.title, 60),
      body: bodyOf(placed),
      mode: vscode.CommentMode.Preview,
    };
    // The editor takes a missing range, which makes a thread of the whole file, though its types don't say so.
    const thread = this.controller.createCommentThread(shownUri(placed), rangeOf(placed) as vscode.Range, [
      comment,
    ]);
    thread.label = `${state === 'conflict' ? 'Conflict in hunk' : 'Hunk'} ${ids.indexOf(hunk.id) + 1} of ${ids.length}`;
    thread.contextValue = state;
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}

/** Whatever a thread cannot change once it exists. */
const keyOf = (placed: Placed) =>
  [
    placed.offer.job.id,
    placed.offer.job.work.head,
    placed.hunk.id,
    placed.state,
    shownUri(placed).toString(),
    !rangeOf(placed),
  ].join('\n');

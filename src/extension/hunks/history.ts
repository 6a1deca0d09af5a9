import * as vscode from 'vscode';
import type { Decision } from '../../domain/job/job';
import type { PlacedHunk } from './proposals';

/**
 * Notices when the user takes an Accept back, or redoes it, with the editor's own means.
 * Other edits decide nothing: text may be cut only to be pasted, or vanish with a switch of branch.
 */
export class History {
  private readonly rewound = new Set<string>();
  private readonly unsaved = new Set<string>();
  private readonly listeners: vscode.Disposable;

  /** `onChange` is called whenever a watched file's text or existence may have changed. */
  constructor(isWatched: (uri: vscode.Uri) => boolean, onChange: () => void) {
    const note = (uri: vscode.Uri, rewound: boolean) => {
      if (!isWatched(uri)) return;
      if (rewound) this.rewound.add(uri.toString());
      onChange();
    };
    const discarded = ({ uri }: vscode.TextDocument) => this.unsaved.delete(uri.toString());
    const noteFiles = ({ files }: { files: readonly vscode.Uri[] }) =>
      files.forEach((uri) => note(uri, true));
    const disk = vscode.workspace.createFileSystemWatcher('**/*');
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document, reason, contentChanges }) => {
        const reverted = contentChanges.length > 0 && !document.isDirty && discarded(document);
        note(document.uri, reason !== undefined || reverted);
      }),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => this.unsaved.delete(uri.toString())),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => note(uri, false)),
      vscode.workspace.onDidCloseTextDocument((document) => note(document.uri, discarded(document))),
      vscode.workspace.onDidCreateFiles(noteFiles),
      vscode.workspace.onDidDeleteFiles(noteFiles),
      disk,
      ...[disk.onDidCreate, disk.onDidChange, disk.onDidDelete].map((event) =>
        event((uri) => note(uri, false)),
      ),
    );
  }

  /** These files hold accepted hunks that would go if their unsaved changes were discarded. */
  watchUnsaved(uris: vscode.Uri[]): void {
    for (const uri of uris) this.unsaved.add(uri.toString());
  }

  /** What was undone or redone in these files is read again by the next `take`. */
  putBack(uris: vscode.Uri[]): void {
    for (const uri of uris) this.rewound.add(uri.toString());
  }

  /** Returns a reader of what was undone or redone since the last call, as decisions. */
  take(): (hunks: PlacedHunk[]) => Record<string, Decision | null> {
    const rewound = new Set(this.rewound);
    this.rewound.clear();
    return (hunks) => {
      const decisions: Record<string, Decision | null> = {};
      for (const { uri, hunk, state, proposal } of hunks) {
        if (!rewound.has(uri.toString())) continue;
        const decision = proposal.job.decisions[hunk.id];
        if (decision === 'accepted' && state === 'open') decisions[hunk.id] = null;
        if (decision === undefined && state === 'applied') decisions[hunk.id] = 'accepted';
      }
      return decisions;
    };
  }

  dispose(): void {
    this.listeners.dispose();
  }
}

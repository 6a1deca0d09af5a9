import type * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { Draft, type ComposeMode } from '../../protocol/panel';
import { detachImages, type ImageOwner } from '../../app/tracker/images';
import type { SavedIssue } from './route';

// Hints are left out: they belong to the moment at which the composer was opened.
const Kept = Draft.omit({ hints: true });

/** Unsent text of one repository: a draft for each stored issue, and for each mode a new one. */
export class Drafts {
  constructor(
    private readonly state: vscode.Memento,
    private readonly project: Project,
  ) {}

  of(mode: ComposeMode, issue: SavedIssue | undefined) {
    const key = `panel.draft.${this.project.repository.key}.${issue?.id ?? mode}`;
    const untouched = { text: issue?.text ?? '', priority: issue?.priority ?? 'normal' };
    const read = () => Kept.safeParse(this.state.get(key)).data ?? untouched;
    // A stored issue takes an image at once.
    const images: ImageOwner = issue ? ['issue', issue.id] : ['draft', key];
    return {
      read,
      images,
      keep: ({ text, priority }: Draft) => {
        const changed = text !== untouched.text || priority !== untouched.priority;
        return this.state.update(key, changed ? { text, priority } : undefined);
      },
      /** Forgets the draft, unless more has been typed since it was sent. */
      forget: async (sent: Draft) => {
        if (read().text !== sent.text) return;
        if (!issue) detachImages(this.project, images);
        await this.state.update(key, undefined);
      },
    };
  }
}

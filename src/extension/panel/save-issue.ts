import { createIssue, deleteIssue, newestJob, updateIssue } from '../../app/tracker/issues';
import type { Project } from '../../app/project';
import { draftFromText } from '../../domain/issues/issue';
import type { Draft } from '../../protocol/panel';
import type { SavedIssue } from './route';

/** Stores the draft as a new issue, or over `earlier`. */
export function saveIssue(project: Project, { text, priority }: Draft, earlier?: SavedIssue): SavedIssue {
  if (!earlier) return { id: createIssue(project, { ...draftFromText(text), priority }).id, text, priority };
  // Only what the user changed here: the rest may have been changed elsewhere meanwhile.
  updateIssue(project, earlier.id, {
    ...(text !== earlier.text && draftFromText(text)),
    ...(priority !== earlier.priority && { priority }),
  });
  return { id: earlier.id, text, priority };
}

/**
 * Stores the draft and calls `start` with its issue. A new issue is kept only if it got a job: otherwise its text
 * is still a draft, and submitting that again would make a second issue.
 */
export async function saveAndStart(
  project: Project,
  draft: Draft,
  earlier: SavedIssue | undefined,
  start: (issueId: string) => Promise<void>,
): Promise<void> {
  const { id } = saveIssue(project, draft, earlier);
  try {
    await start(id);
  } finally {
    if (!earlier && !newestJob(project, id)) await deleteIssue(project, id);
  }
}

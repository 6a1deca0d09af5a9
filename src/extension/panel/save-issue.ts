import { createIssue, updateIssue } from '../../app/tracker/issues';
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

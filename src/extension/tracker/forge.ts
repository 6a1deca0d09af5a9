import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { fetchIssue, refreshIssue } from '../../app/tracker/forge';
import type { Issue } from '../../domain/issues/issue';
import { hasStatus } from '../../forge/errors';
import { parseReference } from '../../forge/issues/reference';
import { inert } from '../text';

export function warn(warning: string | undefined): void {
  if (warning) void vscode.window.showWarningMessage(inert(warning), 'OK');
}

export const freshen = async (project: Project, issueId: string) =>
  warn(await refreshIssue(project, issueId));

/** The forge’s issue that `text` names, if it is only a number or an address. Signing in is asked for on need. */
export async function issueNamedBy(project: Project, text: string): Promise<Issue | undefined> {
  const reference = parseReference(text);
  if (!reference) return undefined;
  const fetch = (signIn: 'silent' | 'ask') => fetchIssue(project, reference, { signIn, maxWaitSeconds: 5 });
  const { issue, warning } = await fetch('silent').catch((error: unknown) => {
    if (!hasStatus(error, 401, 403, 404)) throw error;
    return fetch('ask');
  });
  warn(warning);
  return issue;
}

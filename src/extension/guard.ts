import * as vscode from 'vscode';
import { problemOf, ProblemError, REMEDY_LABELS } from '../domain/problem';
import { redact } from '../domain/redact';
import type { Remedies } from './remedies';
import { inert } from './text';

/**
 * Runs what the user asked for, and shows its problem if it has one. Once the remedy has fixed
 * that, it runs again. It never rejects, and does not wait for the user to dismiss the message.
 */
export function guarded(remedies: Remedies, log: vscode.LogOutputChannel) {
  async function offerRemedy(error: unknown, act: () => unknown): Promise<void> {
    const { message, remedy } = problemOf(error);
    const stack = error instanceof Error && !(error instanceof ProblemError) ? error.stack : undefined;
    log.error(redact(stack ?? message));
    // A message with no button is cut off after one line.
    const button = remedy ? REMEDY_LABELS[remedy.action] : 'Show Log';
    if (!(await vscode.window.showErrorMessage(inert(message), button))) return;
    try {
      if (!remedy) log.show();
      else if (await remedies.apply(remedy)) await act();
    } catch (next) {
      await offerRemedy(next, act);
    }
  }
  return async (act: () => unknown): Promise<void> => {
    try {
      await act();
    } catch (error) {
      // In a window that is closing, showing a message fails too.
      offerRemedy(error, act).catch(() => undefined);
    }
  };
}
export type Guard = ReturnType<typeof guarded>;

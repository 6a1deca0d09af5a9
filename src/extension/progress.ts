import * as vscode from 'vscode';
import { inert } from './text';

export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const stop = new AbortController();
  if (token.isCancellationRequested) stop.abort();
  token.onCancellationRequested(() => stop.abort());
  return stop.signal;
}

/** Runs `work` under a notification with a Cancel button. */
export const withCancellableProgress = <Result>(
  title: string,
  work: (signal: AbortSignal, onActivity: (label: string) => void) => Promise<Result>,
) =>
  vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (progress, token) => work(signalOf(token), (label) => progress.report({ message: inert(label) })),
  );

import * as vscode from 'vscode';
import type { PendingDownload } from '../../domain/catalog';
import type { ModelName } from '../../domain/model';
import type { Models } from '../../models/models';
import { inert, sizeOf } from '../text';

const termsOf = ({ bytes, licence }: PendingDownload) =>
  `${bytes > 0 ? `Size: ${sizeOf(bytes)}. ` : ''}Licence: ${licence}.`;

/** Downloads what the user has agreed to. False if they cancelled; what has arrived is kept for next time. */
async function download(models: Models, offer: PendingDownload): Promise<boolean> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (progress, token) => {
    const cancelled = new AbortController();
    token.onCancellationRequested(() => cancelled.abort());
    progress.report({ message: inert(`Downloading ${offer.title}`) });
    let shown = { message: '', percent: 0 };
    try {
      await models.install(offer.name, {
        signal: cancelled.signal,
        onProgress: ({ label, done, total }) => {
          const message = inert(done > 0 ? `${label}, ${sizeOf(done)} of ${sizeOf(total)}` : label);
          if (message === shown.message) return;
          const percent = total > 0 ? (100 * done) / total : shown.percent;
          progress.report({ message, increment: percent - shown.percent });
          shown = { message, percent };
        },
      });
      return true;
    } catch (error) {
      if (cancelled.signal.aborted) return false;
      throw error;
    }
  });
}

export async function downloadIfAllowed(models: Models, offer: PendingDownload): Promise<boolean> {
  const detail = [termsOf(offer), offer.note].filter(Boolean).join('\n\n');
  const question = `Download ${offer.title}?`;
  const allowed = await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Download');
  return allowed !== undefined && download(models, offer);
}

/** The model to use, which is another one when the hub refuses this; undefined if the user declined. */
export async function installed(models: Models, model: ModelName): Promise<ModelName | undefined> {
  const offer = await models.offer(model);
  if (!offer) return model;
  return (await downloadIfAllowed(models, offer)) ? offer.name : undefined;
}

import * as vscode from 'vscode';
import type { PendingDownload } from '../../domain/catalog';
import type { Models } from '../../models/models';
import { download, downloadIfAllowed, termsOf } from '../models/download';
import type { Projects } from '../projects';
import { saveSetting, settingsOf } from '../settings';
import { updateIndex } from './watcher';

const WAS_OFFERED = 'embedder.offered';

/** The small model that lets the index search by meaning. Indexing never waits for it. */
export class EmbedderDownload {
  constructor(
    private readonly models: Models,
    private readonly projects: Projects,
    private readonly state: vscode.Memento,
  ) {}

  /** Undefined when it is there already, or not wanted. */
  async offer(): Promise<PendingDownload | undefined> {
    return settingsOf().embedder === 'embedded' ? this.models.offer('embedder') : undefined;
  }

  /** After this, only the index's menu offers it. */
  async offerOnce(): Promise<void> {
    const offer = await this.offer();
    if (!offer || this.state.get(WAS_OFFERED)) return;
    await this.state.update(WAS_OFFERED, true);
    const choice = await vscode.window.showInformationMessage(
      `Download ${offer.title}, so that Fixwright finds code by meaning as well as by words? It runs on this machine. ${termsOf(offer)}`,
      'Download',
      'Never',
    );
    if (choice === 'Never') await saveSetting('embedder', 'none');
    else if (choice && (await download(this.models, offer))) this.projects.all().forEach(updateIndex);
  }

  async ask(offer: PendingDownload): Promise<void> {
    if (await downloadIfAllowed(this.models, offer)) this.projects.all().forEach(updateIndex);
  }
}

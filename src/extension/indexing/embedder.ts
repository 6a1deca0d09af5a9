import type { PendingDownload } from '../../domain/catalog';
import type { Models } from '../../models/models';
import { downloadIfAllowed } from '../models/download';
import type { Projects } from '../projects';
import { settingsOf } from '../settings';
import { updateIndex } from './watcher';

/** The small model that lets the index search by meaning. Indexing never waits for it. */
export class EmbedderDownload {
  constructor(
    private readonly models: Models,
    private readonly projects: Projects,
  ) {}

  /** Undefined when it is there already, or not wanted. */
  async offer(): Promise<PendingDownload | undefined> {
    return settingsOf().embedder === 'embedded' ? this.models.offer('embedder') : undefined;
  }

  async ask(offer: PendingDownload): Promise<void> {
    if (await downloadIfAllowed(this.models, offer)) this.projects.all().forEach(updateIndex);
  }
}

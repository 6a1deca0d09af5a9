import path from 'node:path';
import { download, whileLocked } from '../../src/models/embedded/download';
import { filesOf } from '../../src/models/embedded/source';
import { sharedHome } from '../support/tools';
import { quietly } from './support';

export const SMOL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

/** The safetensors folder of a model that is enough to test a protocol with, downloaded once. */
export async function smolFolder(): Promise<string> {
  const folder = path.join(path.dirname(sharedHome), 'SmolLM2-135M-Instruct');
  const { files } = await filesOf({ repository: SMOL }, quietly.signal);
  await whileLocked(folder, quietly, () => download(files, folder, 'Downloading', quietly));
  return folder;
}

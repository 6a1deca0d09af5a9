import path from 'node:path';
import { startChild } from '../../platform/child';
import type { Project } from '../project';
import { storeFileOf } from '../state/folders';
import type { FileToImport } from './import';
import type { ImportParent, ImportService } from './import-process';

/** Does what `importIssues` does, in a child process. */
export async function importInBackground(
  { host, stateFolder, repository, engine }: Project,
  { bytes, ...file }: FileToImport,
): ReturnType<ImportService['importFile']> {
  const chunks = bytes[Symbol.asyncIterator]();
  const parent: ImportParent = {
    async read() {
      const next = await chunks.next();
      return next.done ? undefined : next.value;
    },
  };
  const child = startChild<ImportService>('import-process.js', parent, { title: 'The import' });
  try {
    const storeFile = storeFileOf(host.home, path.basename(stateFolder));
    return await child.remote.importFile(storeFile, repository.root, file);
  } finally {
    await Promise.all([child.stop(), chunks.return?.()]);
    engine.changed();
  }
}

// Decoding, parsing and storing a large file of issues would stall the editor, so it happens here.
import { serveParent } from '../../platform/child';
import { EncodingError } from '../../platform/read-text';
import { Store } from '../../store/store';
import { importInto, type FileToImport } from './import';

export interface ImportParent {
  /** The file's next bytes; undefined at its end. */
  read(): Promise<Buffer | undefined>;
}

async function* bytesOfFile() {
  for (let bytes = await parent.read(); bytes; bytes = await parent.read()) yield bytes;
}

const service = {
  async importFile(storeFile: string, root: string, file: Omit<FileToImport, 'bytes'>) {
    const store = new Store(storeFile);
    try {
      const { summary, warnings } = await importInto(store, root, { ...file, bytes: bytesOfFile() });
      return { summary, warnings };
    } catch (error) {
      // An error loses its class between processes.
      if (error instanceof EncodingError) return 'wrong encoding' as const;
      throw error;
    } finally {
      store.close();
    }
  },
};

export type ImportService = typeof service;

const parent = serveParent<ImportParent>(service);

import { existsSync } from 'node:fs';
import path from 'node:path';
import type { HubFile } from './hub';

const repository = 'Xenova/all-MiniLM-L6-v2';
const revision = '751bff37182d3f1213fa05d7196b954e230abad9';

const files: HubFile[] = [
  { path: 'tokenizer.json', bytes: 711_661, hash: 'c17ed520ed8438736732a54957a69306b8822215' },
  {
    path: 'onnx/model_quantized.onnx',
    bytes: 22_972_370,
    hash: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  },
].map((file) => ({ ...file, repository, revision }));

/** The embedded embedding model. It is pinned, so offering it needs no network and its vectors never change. */
export const MINILM = {
  id: `${repository}@${revision.slice(0, 12)}`,
  title: 'all-MiniLM-L6-v2',
  licence: 'apache-2.0',
  files,
  folder: (home: string) => path.join(home, 'models', 'all-MiniLM-L6-v2'),
  isIn: (folder: string) => files.every((file) => existsSync(path.join(folder, path.basename(file.path)))),
};

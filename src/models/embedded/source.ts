import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { badInput } from '../../domain/problem';
import { describeRepository, getFile, unreachableHub, type HubFile } from './hub';
import { parseConfig } from './llama-config';

/** Where an `embedded:NAME` comes from. `file` is the GGUF file that runs, once it is there. */
export type Source = { file: string; title: string } & (
  | { kind: 'file' }
  | { kind: 'folder'; folder: string }
  | { kind: 'hub'; repository: string; quantization: string | undefined }
);
export type HubSource = Extract<Source, { kind: 'hub' }>;

const HUB_NAME = /^(?:hf:)?(\w[\w.-]*\/\w[\w.-]*)(?::([\w-]+))?$/;
const READ_BY_IMPORT = /^(?:tokenizer(?:_config)?\.json|generation_config\.json|chat_template\.jinja)$/;
const USUAL_QUANTIZATION = 'Q4_K_M';
const chooseModel = { action: 'chooseModel' } as const;

const fileIn = (home: string, folder: string) => path.join(home, 'models', folder, 'model.gguf');

/** The hub names of the models that have been downloaded. */
export async function downloadedNames(home: string): Promise<string[]> {
  const folders = await readdir(path.join(home, 'models')).catch(() => []);
  return folders
    .filter((folder) => folder.includes('+') && existsSync(fileIn(home, folder)))
    .map((folder) => folder.replace('+', '/').replace('+', ':'));
}

export async function sourceOf(name: string, home: string): Promise<Source> {
  const local = path.resolve(name.replace(/^~(?=[/\\])/, () => os.homedir()));
  const found = await stat(local).catch(() => undefined);
  const title = path.basename(local);
  if (found?.isFile()) return { kind: 'file', file: local, title };
  if (found) return { kind: 'folder', folder: local, title, file: fileIn(home, await importedName(local)) };

  const [, repository, quantization] = (!name.endsWith('.gguf') && HUB_NAME.exec(name)) || [];
  if (!repository)
    throw badInput(
      `"${name}" is neither a file or folder on this machine nor a Hugging Face name such as OWNER/MODEL or OWNER/MODEL:Q4_K_M.`,
      chooseModel,
    );
  const parts = [...repository.split('/'), ...(quantization ? [quantization] : [])];
  return {
    kind: 'hub',
    repository,
    quantization,
    title: parts.slice(1).join(' '),
    file: fileIn(home, parts.join('+')),
  };
}

/** Changes with the folder's weights, so that new ones are imported again. */
async function importedName(folder: string): Promise<string> {
  const hash = createHash('sha256').update(folder);
  for (const name of (await readdir(folder)).filter((entry) => entry.endsWith('.safetensors')).sort())
    hash.update(`${name}${(await stat(path.join(folder, name))).mtimeMs}`);
  return `imported-${hash.digest('hex').slice(0, 16)}`;
}

/** The files to download: one GGUF file, or what a safetensors import reads. Throws if the hub will not serve them. */
export async function filesOf({ repository, quantization }: HubSource, signal: AbortSignal) {
  const { licence, files } = await describeRepository(repository, signal);
  const ggufs = files.filter((file) => file.path.endsWith('.gguf') && !/mmproj|-of-\d+\./.test(file.path));
  const wanted = new RegExp(`[-._]${quantization ?? USUAL_QUANTIZATION}\\.gguf$`, 'i');
  const gguf =
    ggufs.find((file) => wanted.test(file.path)) ?? (!quantization && ggufs.length === 1 && ggufs[0]);
  if (gguf) {
    await peek(gguf, signal, (response) => response.body?.cancel());
    return { licence, files: [gguf], gguf: gguf.path };
  }

  const weights = files.filter((file) => /^model(-\d+-of-\d+)?\.safetensors$/.test(file.path));
  const config = files.find((file) => file.path === 'config.json');
  if (quantization || !config || weights.length === 0) {
    const choices = ggufs.map((file) => file.path).join(', ') || 'none';
    throw badInput(
      `${repository} has no ${quantization ?? USUAL_QUANTIZATION} model in one GGUF file. Add the ending of one that it has, as in ${repository}:Q8_0. It has: ${choices}.`,
      chooseModel,
    );
  }
  // A model that cannot be imported is refused before its weights are fetched.
  parseConfig(await peek(config, signal, (response) => response.json()));
  const others = files.filter((file) => READ_BY_IMPORT.test(file.path));
  return { licence, files: [config, ...others, ...weights], gguf: undefined };
}

function peek(
  file: HubFile,
  signal: AbortSignal,
  read: (response: Awaited<ReturnType<typeof getFile>>) => unknown,
) {
  return getFile(file, 0, signal)
    .then(read)
    .catch((error: unknown) => {
      throw unreachableHub(error);
    });
}

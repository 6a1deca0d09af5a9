import { textForModel } from '../codebase/notebook';
import { decodeFile } from '../git/encoding';

export { textForModel };

/** A file's bytes as a model sees them, but for masks. Undefined for a binary file. */
export async function shownText(root: string, path: string, bytes: Buffer): Promise<string | undefined> {
  const decoded = await decodeFile(root, path, bytes);
  if (!decoded && bytes.includes(0)) return undefined;
  return textForModel(path, decoded?.text ?? bytes.toString()).replace(/^\ufeff/, '');
}

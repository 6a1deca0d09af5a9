import { isUtf8 } from 'node:buffer';
import { changeBetween, type FileChange } from '../domain/hunks/hunk';
import { decoderOf, isUtf16, isUtf8Text, LOSSLESS, UTF_8 } from './codec';
import { decodeFile } from './encoding';

type Sides = [before: Buffer | undefined, after: Buffer | undefined];

/** The one known encoding that both versions of a file are in. Plain ASCII is in any but UTF-16. */
export async function sharedEncoding(root: string, path: string, sides: (Buffer | undefined)[]) {
  const present = sides.filter((bytes): bytes is Buffer => !!bytes?.length);
  const foreign = present.find((bytes) => !isUtf8Text(bytes));
  if (!foreign) return UTF_8;
  const encoding = (await decodeFile(root, path, foreign))?.encoding;
  if (!encoding) return undefined;
  for (const bytes of present.filter((other) => other !== foreign)) {
    const other = await decodeFile(root, path, bytes);
    const isAscii = other?.encoding === UTF_8 && other.text.length === bytes.length;
    if (other?.encoding !== encoding && !(isAscii && !isUtf16(encoding))) return undefined;
  }
  return encoding;
}

/** The change between two versions of a file, whose texts give back their bytes whatever the encoding. */
export async function fileChange(root: string, path: string, sides: Sides): Promise<FileChange> {
  const known = await sharedEncoding(root, path, sides);
  const between = (read: (bytes: Buffer) => string | undefined) =>
    changeBetween(path, sides[0] && read(sides[0]), sides[1] && read(sides[1]));
  if (known === UTF_8 || (!known && sides.every((bytes) => !bytes || isUtf8(bytes)))) return between(String);
  const encoding = known ?? LOSSLESS;
  const read = await decoderOf(encoding);
  if (isUtf16(encoding)) return { ...between(read), encoding };

  // Hunks are found in the bytes, so their ids are the same where the encoding is known and where it is not.
  const raw = between((bytes) => bytes.toString('latin1'));
  const textOf = (bytes: string) => read(Buffer.from(bytes, 'latin1')) ?? '';
  return {
    ...raw,
    encoding,
    before: textOf(raw.before),
    after: textOf(raw.after),
    hunks: raw.hunks.map((hunk) => ({
      ...hunk,
      removed: hunk.removed.map(textOf),
      added: hunk.added.map(textOf),
    })),
  };
}

/** Another version of a changed file, read as the change's own texts are. */
export async function textLike({ encoding }: FileChange, bytes: Buffer | undefined) {
  return bytes && ((encoding && (await decoderOf(encoding))(bytes)) ?? bytes.toString());
}

import { readFile } from 'node:fs/promises';
import path from 'node:path';
import picomatch from 'picomatch';
import { declaredIn, decodeAs, type Decoded, encodingNamed, isUtf16, isUtf8Text, UTF_8 } from './codec';
import { gitFields } from './run';

/** `root` is a checkout or one of its jobs' worktrees. */
type EditorEncoding = (root: string, name: string) => string | undefined;
let editorEncoding: EditorEncoding | undefined;

/** Lets the editor say what encoding it reads a file in. Whatever the repository declares comes first. */
export function askEditorForEncodings(ask: EditorEncoding | undefined): void {
  editorEncoding = ask;
}

export const DECLARE_ENCODING =
  'Name its encoding with charset in .editorconfig, in a coding comment or in the editor’s setting files.encoding, or convert it to UTF-8.';

/** Git stores such a file as UTF-8, and converts it on its way to and from the disk. */
async function workingTreeEncoding(root: string, name: string): Promise<string | undefined> {
  const args = ['check-attr', '-z', 'working-tree-encoding', '--', name];
  return (await gitFields(root, args, { accept: [128] }))[2];
}

async function editorConfigCharset(root: string, name: string): Promise<string | undefined> {
  for (let folder = path.posix.dirname(name); ; folder = path.posix.dirname(folder)) {
    const text = await readFile(path.join(root, folder, '.editorconfig'), 'utf8').catch(() => '');
    const [preamble = '', ...sections] = text.split(/^\s*\[(?=.+\]\s*$)/m);
    const charsets = sections.flatMap((section) => {
      const glob = /^(.+)\]/.exec(section)?.[1] ?? '';
      const pattern = (glob.includes('/') ? glob.replace(/^\//, '') : `**/${glob}`).replace(
        /\*\*(?=[^/])/g,
        '**/*',
      );
      const applies = pattern && picomatch.isMatch(path.posix.relative(folder, name), pattern, { dot: true });
      return applies ? (/^\s*charset\s*=\s*(\S+)/im.exec(section)?.[1] ?? []) : [];
    });
    if (charsets.length > 0 || folder === '.' || /^\s*root\s*=\s*true/im.test(preamble))
      return charsets.at(-1);
  }
}

/** A file's text, its byte order mark included. Undefined if it is binary, or in an encoding that nothing names. */
export async function decodeFile(
  root: string,
  name: string,
  bytes: Uint8Array,
): Promise<Decoded | undefined> {
  if (isUtf8Text(bytes)) return { text: Buffer.from(bytes).toString(), encoding: UTF_8 };
  return (
    (await decodeAs(bytes, declaredIn(bytes))) ??
    (await decodeAs(bytes, await workingTreeEncoding(root, name))) ??
    (await decodeAs(bytes, await editorConfigCharset(root, name))) ??
    (await decodeAs(bytes, editorEncoding?.(root, name)))
  );
}

/** What git expects on disk of a file that it stores as `text`, if not just that. */
export async function asInWorkingTree(
  root: string,
  name: string,
  text: string,
): Promise<Decoded | undefined> {
  const label = await workingTreeEncoding(root, name);
  const encoding = await encodingNamed(label);
  const needsMark = /^utf-?16(le-bom)?$/i.test(label ?? '') && /^[^\ufeff]/.test(text);
  return encoding === undefined ? undefined : { text: needsMark ? `\ufeff${text}` : text, encoding };
}

/** How to write a file whose bytes do not show an encoding yet: a new one, or one that was plain ASCII. */
export async function asDeclared(root: string, name: string, text: string): Promise<Decoded> {
  const converted = await asInWorkingTree(root, name, text);
  if (converted) return converted;
  const label = declaredIn(Buffer.from(text)) ?? (await editorConfigCharset(root, name));
  const encoding = await encodingNamed(label);
  return { text, encoding: encoding && !isUtf16(encoding) && !text.startsWith('\ufeff') ? encoding : UTF_8 };
}

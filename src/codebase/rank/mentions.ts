import type { Corpus } from './corpus';

/** A file that an issue points at, by path, link, module name or stack frame. */
export interface Mention {
  file: number;
  /** One over the number of files that it could mean. */
  share: number;
  line: number | undefined;
  /** For a stack frame, how many of the repository's frames lie between it and the error. */
  depth: number | undefined;
  /** The function that the frame names. */
  name: string | undefined;
  kind: 'path' | 'frame' | 'module';
}

const TOKEN = /[\p{L}\p{N}_@$./\\-]+(?:::\w+)*/gu;
const LINE_AFTER = /^(?:", line |:|#L|\(| line |:line )(\d{1,7})/;
const NAME_AFTER = /^(?:", line \d+,|:\d+:)? ?in [`']?(?:\w+[#.])?(\w+)/;
const NAME_BEFORE = /\bat (?:async |new )?(?:[\w$]+\.)*([\w$]+) ?\($/;
const MOST_MEANINGS = 5;

export function findMentions(text: string, corpus: Corpus): Mention[] {
  const mentions: Mention[] = [];
  const meanings = new Map<string, ReturnType<typeof meaningOf>>();
  for (const match of text.matchAll(TOKEN)) {
    if (match[0].length > 500 || !/[./\\:]|^[A-Z]{4}|file$/.test(match[0])) continue;
    const token = match[0].replace(/\.+$/, '');
    const { files, isPath } = meanings.get(token) ?? meaningOf(token, corpus);
    meanings.set(token, { files, isPath });
    if (files.length === 0 || files.length > MOST_MEANINGS) continue;
    const after = text.slice(match.index + token.length, match.index + token.length + 100);
    const before = text.slice(Math.max(0, match.index - 100), match.index);
    const line = isPath ? LINE_AFTER.exec(after)?.[1] : undefined;
    const name = NAME_AFTER.exec(after)?.[1] ?? NAME_BEFORE.exec(before)?.[1];
    const isFrame = isPath && (name !== undefined || (line !== undefined && !after.startsWith('#')));
    for (const file of files) {
      mentions.push({
        file,
        share: 1 / files.length,
        line: line === undefined ? undefined : Number(line),
        depth: undefined,
        name: isFrame ? name : undefined,
        kind: isFrame ? 'frame' : isPath ? 'path' : 'module',
      });
    }
  }
  const frames = mentions.filter(({ kind }) => kind === 'frame');
  // Python alone prints the failing frame last.
  if (frames.some(({ file }) => corpus.reader.files[file]?.language === 'python')) frames.reverse();
  frames.forEach((frame, depth) => (frame.depth = depth));
  return mentions;
}

function meaningOf(token: string, corpus: Corpus): { files: number[]; isPath: boolean } {
  const files = filesEndingIn(token, corpus);
  return files.length > 0 ? { files, isPath: true } : { files: modulesIn(token, corpus), isPath: false };
}

/** The files that share the longest tail of folders with a path from someone else's machine. */
function filesEndingIn(token: string, corpus: Corpus): number[] {
  const parts = token.toLowerCase().split(/[/\\]+/);
  const name = parts.at(-1) ?? '';
  const matches = (corpus.filesByStem.get(name.replace(/\.\w+$/, '')) ?? []).flatMap((file) => {
    const own = corpus.pathOf(file).toLowerCase().split('/');
    if (own.at(-1) !== name && !(name === 'readme' && own.length === 1)) return [];
    let shared = 1;
    while (shared < own.length && own.at(-shared - 1) === parts.at(-shared - 1)) shared++;
    // Only the name is shared and both continue differently: another project's file.
    if (shared === 1 && own.length > 1 && parts.length > 2) return [];
    return [{ file, fit: shared + (shared === own.length ? 0.5 : 0) }];
  });
  const best = matches.reduce((most, { fit }) => Math.max(most, fit), 0);
  return matches.filter(({ fit }) => fit === best).map(({ file }) => file);
}

/** The files meant by `shop.cart.total`, `shop::cart` or `shop/cart`: the last part that is a file in its folder. */
function modulesIn(token: string, corpus: Corpus): number[] {
  const parts = token.toLowerCase().split(/[./\\:]+/);
  for (let last = parts.length - 1; last > 0; last--) {
    const tail = `/${parts[last - 1] ?? ''}/${parts[last] ?? ''}`;
    const files = (corpus.filesByStem.get(parts[last] ?? '') ?? []).filter(
      (file) => corpus.roles[file] === 'source' && `/${corpus.moduleOf(file).toLowerCase()}`.endsWith(tail),
    );
    if (files.length > 0) return files;
  }
  return [];
}

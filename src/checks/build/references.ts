import { LRUCache } from 'lru-cache';
import { git } from '../../git/run';
import { folderOf, inFolder } from '../tree';
import { OUTPUT_FOLDERS } from './names';

/** A place where a file refers to another file or of a package. */
export type Reference = { from: string } & (
  | { kind: 'package'; name: string }
  /** An `import` is loaded; a `path` is only named. */
  | { kind: 'import' | 'path'; path: string }
  /** The bare name of an output folder, as in `join(root, 'dist')`. */
  | { kind: 'folder'; name: string }
);

const QUOTE = `['"\`]`;
const PATTERNS = [
  `(from|import|require|resolve|[mM]ock|Actual|extends"?:)[ (]*${QUOTE}[^'"\` ]+${QUOTE}`,
  String.raw`\.\./[A-Za-z0-9_@./-]*`,
  String.raw`${QUOTE}(node )?(\./)?(${OUTPUT_FOLDERS.join('|')})['"/]`,
];
const FILES = ['js', 'jsx', 'cjs', 'mjs', 'ts', 'tsx', 'cts', 'mts', 'vue', 'svelte']
  .map((extension) => `*.${extension}`)
  .concat('*package.json', '*tsconfig*.json');

const known = new LRUCache<string, Reference[]>({ max: 4 });

function referenceOf(from: string, match: string): Reference {
  if (match.startsWith('.')) return { from, kind: 'path', path: inFolder(folderOf(from), match) };
  if (!/^\w/.test(match)) return { from, kind: 'folder', name: /(\w+).$/.exec(match)?.[1] ?? '' };
  const specifier = /([^'"`]+).$/.exec(match)?.[1] ?? '';
  if (/^\.\.?(\/|$)/.test(specifier))
    return { from, kind: 'import', path: inFolder(folderOf(from), specifier.replace(/\?.*/, '')) };
  return { from, kind: 'package', name: /^(@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? '' };
}

/** What the JavaScript and TypeScript of a commit refer to, from one run of git. */
export async function referencesIn(repository: string, commit: string): Promise<Reference[]> {
  const id = await git(repository, ['rev-parse', `${commit}^{tree}`]);
  const cached = known.get(id);
  if (cached) return cached;
  const options = ['-I', '-o', '-z', '-E', '--no-color', '--no-line-number', '--no-column'];
  const patterns = PATTERNS.flatMap((pattern) => ['-e', pattern]);
  const output = await git(repository, ['grep', ...options, ...patterns, id, '--', ...FILES], {
    accept: [1],
  });
  const references = [...new Set(output.split('\n'))].flatMap((row) => {
    const [file = '', match] = row.split('\0');
    return match ? referenceOf(file.slice(id.length + 1), match) : [];
  });
  known.set(id, references);
  return references;
}

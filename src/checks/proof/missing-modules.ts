import path from 'node:path';
import { git } from '../../git/run';
import { readFiles } from '../../git/trees';
import type { Runs } from '../runs';
import { folderOf, inFolder } from '../tree';

const MISSING_MODULE =
  /(?:No module named|Cannot find (?:module|package)|Could not resolve|Failed to resolve (?:import|entry for package)) ['"]([^'"\n]+)|(?:Failed to load url|cannot load such file --) (\S+)/g;

/** The modules that a failure says could not be found. */
export const missingModules = (message: string) =>
  [...message.matchAll(MISSING_MODULE)].map(([, quoted, bare]) =>
    (quoted ?? bare ?? '').replaceAll('\\', '/'),
  );

async function workspaceNames({ options }: Runs, head: string, paths: string[]): Promise<string[]> {
  const manifests = paths.filter((file) => path.posix.basename(file) === 'package.json');
  const texts = await readFiles(options.repository, head, manifests);
  return [...texts.values()].flatMap((text) => /"name"\s*:\s*"([^"]+)"/.exec(text.toString())?.[1] ?? []);
}

/** Whether a missing module is one that the repository would make, rather than a dependency or a file that is simply gone. */
export async function isProjectsOwn(runs: Runs, head: string, name: string, importer = ''): Promise<boolean> {
  const paths = [...(await runs.tree(head)).paths];
  const packaged = name.replace(/.*node_modules\//, '');
  const names = await workspaceNames(runs, head, paths);
  if (names.some((own) => `${packaged}/`.startsWith(`${own}/`))) return true;
  if (packaged !== name) return false;

  const [top = '', ...inner] = name.split('.');
  const home = top && paths.find((file) => `/${file}`.endsWith(`/${top}/__init__.py`));
  if (home) return inner.length === 0 || isIgnored(runs, [inFolder(folderOf(home), inner.join('/'))]);
  if (path.isAbsolute(name) || name.startsWith('../../../../')) return true;
  const isPath = name.startsWith('.') || /\.[cm]?[jt]sx?$/.test(name);
  return isPath && isIgnored(runs, [inFolder('', name), inFolder(folderOf(importer), name)]);
}

async function isIgnored({ options }: Runs, stems: string[]): Promise<boolean> {
  const files = stems
    .filter((stem) => stem && !stem.startsWith('..'))
    .flatMap((stem) => ['', '.js', '.ts', '.py', '.so', '/index.js'].map((ending) => `${stem}${ending}\0`));
  const input = files.join('');
  const check = ['check-ignore', '-z', '--stdin', '--no-index'];
  return input !== '' && (await git(options.root, check, { input, accept: [1, 128] })) !== '';
}

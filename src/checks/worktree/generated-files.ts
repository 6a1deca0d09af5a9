// Chooses the ignored files of the checkout that tests may need and that are safe to copy.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isSecretFile, redact } from '../../domain/redact';
import { git, gitFields } from '../../git/run';
import { CODE_FILE, COMPILED_FILE, GENERATED_NAME, OUTPUT_FOLDERS, SCRIPT_FILE } from '../build/names';
import { filesUnder, statOf } from '../build/written-files';
import { folderOf, folderContains, inFolder, upFrom } from '../tree';
import type { CommandContext } from './commands';

const MEGABYTE = 2 ** 20;
const MOST = {
  files: 3000,
  text: 4 * MEGABYTE,
  compiled: 200 * MEGABYTE,
  inAll: 1000 * MEGABYTE,
  dataNames: 100,
};

const NEVER =
  /(^|\/)(\.[^/]+|node_modules|bower_components|site-packages|__pypackages__|__pycache__|_?_?caches?_?_?|coverage|htmlcov|te?mp|logs?|target|obj|_build|_site|cmake-build-[^/]*|bazel-[^/]*|storybook-static|(test|playwright)-(results|reports?))(\/|$)/i;
const DATA_FILE = /\.(json|ya?ml|xml|txt|csv|sql|graphql|s?css|html|pickle|dat)$|(^|\/)VERSION$/;
/** Without it, the worktree would get other versions of its dependencies than the checkout has. */
export const LOCK_FILE = /(^|\/)(Cargo|Gemfile|composer)\.lock$/;
const METADATA = /\.egg-info\/[^/]+$/;
const PRIVATE_NAME =
  /secret|credential|passw|private|service[-_]?account|(^|[/._-])(local|tokens?|keys?|auth|env|cookies?|prod(uction)?)[._-][^/]*$/i;
const ASSIGNED_SECRET =
  /(secret|passw(or)?d|pwd|(api|access|private|auth)[_-]?(key|token)|\btoken)\w*["']?\s*(=>|:=|[:=])\s*(["'`][^"'`\s]{4,}["'`]|(?=\S*\d)[\w+/=!@#-]{6,}\s*$)/im;

function containsSecret(file: string, text: string): boolean {
  // Generated code is full of such names: a parser has tokens, and a schema has a field for a password.
  const isGeneratedCode =
    CODE_FILE.test(file) && (GENERATED_NAME.test(file) || /generated|do not edit/i.test(text.slice(0, 1000)));
  return (
    redact(text) !== text || (!isGeneratedCode && (PRIVATE_NAME.test(file) || ASSIGNED_SECRET.test(text)))
  );
}

/** Those of these files whose names the commit's code contains. */
async function namedByCode(root: string, commit: string, files: string[]): Promise<string[]> {
  const names = [...new Set(files.map((file) => path.posix.basename(file)))].slice(0, MOST.dataNames);
  if (names.length === 0) return [];
  const search = [
    'grep',
    '-I',
    '-h',
    '-o',
    '-F',
    '--no-color',
    '--no-line-number',
    '--no-column',
    '-f',
    '-',
    commit,
  ];
  const options = { input: names.join('\n'), accept: [1] };
  const found = new Set((await git(root, [...search, '--', ':!*.gitignore', ':!*.md'], options)).split('\n'));
  return files.filter((file) => found.has(path.posix.basename(file)));
}

/** The checkout's generated sources, compiled extensions and the data that code names. `paths` are the commit's. */
export async function generatedFiles(
  { checks, checkout, root }: CommandContext,
  commit: string,
  paths: ReadonlySet<string>,
): Promise<string[]> {
  const outputs = checks.builds.flatMap((build) => build.outputs);
  const isOutput = (name: string) =>
    outputs.some((output) => folderContains(output, name) || name.startsWith(`${output}.`)) ||
    (OUTPUT_FOLDERS.includes(path.posix.basename(name)) &&
      !paths.has(inFolder(folderOf(name), '__init__.py')) &&
      !name.endsWith('lib')) ||
    // Compiled beside its source, which it would hide.
    ['.ts', '.tsx', '.mts', '.cts', '.coffee'].some(
      (end) => SCRIPT_FILE.test(name) && paths.has(name.replace(/(\.d)?\.\w+$/, end)),
    );
  const isForeign = (name: string) =>
    ['.git', 'CMakeCache.txt'].some((sign) => existsSync(path.join(checkout, name, sign)));
  const skip = (name: string) => NEVER.test(name) || paths.has(name) || isOutput(name) || isForeign(name);

  const found: string[] = [];
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const entries = new Set(await gitFields(checkout, listing));
  for (const entry of entries) {
    const name = inFolder('', entry);
    // Where each file of a folder is ignored, git lists the folder and its files too.
    if (upFrom(folderOf(name)).some((above) => entries.has(`${above}/`))) continue;
    const isBeside = (manifest: string) => entry !== name && paths.has(inFolder(folderOf(name), manifest));
    if (name.endsWith('build') && isBeside('binding.gyp'))
      found.push(
        ...[
          ...filesUnder(
            checkout,
            `${name}/Release`,
            (one) => one.split('/Release/')[1]?.includes('/') ?? false,
          ),
        ].filter((file) => file.endsWith('.node')),
      );
    if (OUTPUT_FOLDERS.includes(path.posix.basename(name)) && isBeside('package.json')) continue;
    const files: string[] = [];
    for (const file of filesUnder(checkout, name, skip)) if (files.push(file) > MOST.files) break;
    if (files.length <= MOST.files) found.push(...files);
  }

  const isCode = (file: string) => CODE_FILE.test(file) || COMPILED_FILE.test(file) || METADATA.test(file);
  const data = found.filter((file) => !isCode(file) && DATA_FILE.test(file));
  const wanted = new Set([
    ...found.filter(
      (file) => isCode(file) && !/(^|\/)(test_[^/]*|conftest\.py)$|[._](test|spec)\.\w+$/.test(file),
    ),
    ...found.filter((file) => LOCK_FILE.test(file)),
    ...data.filter((file) => GENERATED_NAME.test(file)),
    ...(await namedByCode(
      root,
      commit,
      data.filter((file) => !GENERATED_NAME.test(file)),
    )),
  ]);
  let bytes = 0;
  return [...wanted].filter((file) => {
    const stats = statOf(path.join(checkout, file));
    const isCompiled = COMPILED_FILE.test(file);
    if (!stats?.isFile() || isSecretFile(file) || stats.size > (isCompiled ? MOST.compiled : MOST.text))
      return false;
    if (!isCompiled && !isReadableWithoutSecret(checkout, file)) return false;
    return (bytes += stats.size) <= MOST.inAll;
  });
}

/** Whether an ignored file or folder is small, no build's output, and free of secrets. */
export function isSafeToCopy(checkout: string, name: string): boolean {
  if (OUTPUT_FOLDERS.includes(path.posix.basename(name)) || NEVER.test(name)) return false;
  let count = 0;
  for (const file of filesUnder(checkout, name, () => false)) {
    const isSmall = ++count <= MOST.files && (statOf(path.join(checkout, file))?.size ?? 0) <= MOST.text;
    if (!isSmall || isSecretFile(file) || !isReadableWithoutSecret(checkout, file)) return false;
  }
  return count > 0;
}

function isReadableWithoutSecret(checkout: string, file: string): boolean {
  try {
    return !containsSecret(file, readFileSync(path.join(checkout, file), 'utf8'));
  } catch {
    return false;
  }
}

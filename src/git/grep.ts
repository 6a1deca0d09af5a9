import { flaggedEntries } from './index-file';
import { git, gitFields } from './run';

/** More would not fit on a Windows command line. */
const MAX_PATH_CHARACTERS = 20_000;
const LITERAL = { GIT_LITERAL_PATHSPECS: '1' };
const GREP = ['grep', '-z', '--no-color', '--no-column', '--no-recurse-submodules'];

/** Each row's fields, from the text files of a commit, or of `folder` as they are. */
export async function grep(
  { folder, commit }: { folder: string; commit?: string },
  options: string[],
  paths: string[],
): Promise<string[][]> {
  const args = [...GREP, '-I', ...options, ...(commit ? [commit] : []), '--', ...paths];
  const output = await git(folder, args, { env: LITERAL, accept: [1] });
  const rows = output.split('\n').filter(Boolean);
  return rows.map((row) => row.slice(commit ? commit.length + 1 : 0).split('\0'));
}

/**
 * Paths outside which no file of `commit` contains `text`, unless they are too many. git reads a checkout several
 * times faster than it unpacks a commit, so these are the checkout's matches and the files that may differ.
 */
export async function pathsWorthSearching(
  checkout: string,
  commit: string,
  text: string,
  within: string[],
): Promise<string[] | undefined> {
  const options = { env: LITERAL, accept: [1] };
  const [containing, differing, hidden] = await Promise.all([
    gitFields(checkout, [...GREP, '--threads=1', '-l', '-F', '-e', text, '--', ...within], options),
    gitFields(checkout, ['diff-index', '-z', '--name-only', commit, '--', ...within], options),
    flaggedEntries(checkout),
  ]);
  const isWithin = (name: string) =>
    within.length === 0 || within.some((folder) => `${name}/`.startsWith(`${folder}/`));
  const paths = [
    ...new Set([...containing, ...differing, ...hidden.map(({ name }) => name).filter(isWithin)]),
  ];
  return paths.join(' ').length <= MAX_PATH_CHARACTERS ? paths : undefined;
}

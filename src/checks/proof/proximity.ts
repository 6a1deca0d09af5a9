import path from 'node:path';
import { patchBetween } from '../../git/changes';
import { git } from '../../git/run';
import { readFiles } from '../../git/trees';
import { isNamedAsATest } from '../suites';
import { folderOf, foldersWith, folderContains, isAuxiliaryFolder, isTestFile, ownerOf } from '../tree';
import type { Comparison } from './comparison';

const DEFINITION =
  /^(\s*)(?:(?:[\w@]+ +)*?(?:def|fn|func|function\*?|class|struct|impl|trait|interface|enum)\b(?: *\([^)]*\)| *<[^>]*>)? +(\w+)|(?:(?:export +)?(?:const|let|var) +|(?:\w+\.)+)(\w+) *=.*(?:=>|function)|(?!\s*(?:if|for|while|switch|return|else|catch)\b)[\w<>:,&*[\] ]*?(\w+) *\([^;]*[{(,]\s*$)/;
const TOP_LEVEL_VALUE = /^(?:(?:export|pub|const|let|var|static) +)*(\w+) *(?::[^=]*)?=(?!=)/;
const DECORATOR = /^\s*@\w/;
const LOOKS_LIKE_A_NAME = /\b[A-Za-z]+[A-Z_]\w+/g;
const LONGEST_LINE = 200;
const MAX_WORDS = 40;
const MAX_READERS = 3;
const SAYS_NOTHING = /^(index|mod|lib|main|__init__|src|tests?|testing|specs?|__tests__|.{0,2})$/i;

export const stemOf = (file: string) => path.posix.basename(file).replace(/(?<=.)\..*/, '');

/** What other files call it by: `cart` for `cart/index.js` too. */
const moduleOf = (file: string) => (SAYS_NOTHING.test(stemOf(file)) ? stemOf(folderOf(file)) : stemOf(file));

/** What a file is about: `cart` for `cart.js`, `test_cart.py` and `cart/index.js` alike. */
function subjectOf(file: string): string {
  const stem = stemOf(file).replace(/^(unit)?test_|[_-](test|spec)$|(?<=.)Tests?$|^_+(?!_)/g, '');
  const names = [stem, ...folderOf(file).split('/').reverse()];
  return (names.find((name) => !SAYS_NOTHING.test(name)) ?? stem).toLowerCase();
}

function definitionAt(line = ''): { name: string; depth: number } | undefined {
  const [, indent = '', ...found] = DEFINITION.exec(line.slice(0, LONGEST_LINE)) ?? [];
  const name = found.find(Boolean);
  return name === undefined || DECORATOR.test(line) ? undefined : { name, depth: indent.length };
}

/** The definitions that begin within these lines or enclose them. A decorator belongs to the one below it. */
function namesAround(lines: string[], first: number, last: number): string[] {
  const nearest = lines.findLastIndex(
    (line, at) => at <= last && (DECORATOR.test(line) || definitionAt(line)),
  );
  const below = DECORATOR.test(lines[nearest] ?? '')
    ? lines.findIndex((line, at) => at > last && definitionAt(line))
    : -1;
  const names: string[] = [];
  let depth = Infinity;
  for (let at = Math.max(last, below); at >= 0 && (depth > 0 || at >= first); at--) {
    const definition = definitionAt(lines[at]);
    if (!definition || (definition.depth >= depth && at < first)) continue;
    names.push(definition.name);
    depth = Math.min(depth, definition.depth);
  }
  return names;
}

/** The names of the definitions around each changed line of these files, innermost first, and of the values that it sets. */
export async function changedNames({ runs, base, head }: Comparison, files: string[]): Promise<string[]> {
  const { repository } = runs.options;
  const [enclosing, loose] = [new Set<string>(), new Set<string>()];
  for (const [file, bytes] of await readFiles(repository, head, files.slice(0, MAX_WORDS))) {
    const lines = bytes.toString().split('\n');
    const patch = await patchBetween(repository, base, head, { context: 0, paths: [file] });
    for (const [, start = '', count = '1'] of patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)) {
      const first = Number(start) - 1;
      const last = first + Math.max(Number(count), 1) - 1;
      for (const name of namesAround(lines, first, last)) enclosing.add(name);
      for (const line of lines.slice(first, last + 1)) {
        const name = TOP_LEVEL_VALUE.exec(line)?.[1];
        if (name) loose.add(name);
      }
    }
  }
  return [...new Set([...enclosing, ...loose])];
}

/** The words that the change takes out of a file altogether, such as a name that it no longer exports. */
async function removedWords({ runs, base, head }: Comparison, files: string[]): Promise<string[]> {
  const { repository } = runs.options;
  const [before, after] = await Promise.all([
    readFiles(repository, base, files),
    readFiles(repository, head, files),
  ]);
  const wordsIn = (bytes: Buffer | undefined) => new Set(bytes?.toString().match(LOOKS_LIKE_A_NAME));
  return [...before].flatMap(([file, bytes]) => {
    const kept = wordsIn(after.get(file));
    return [...wordsIn(bytes)].filter((word) => !kept.has(word));
  });
}

/** For each word, the files of the commit that contain it. */
export async function filesContaining(repository: string, commit: string, all: string[]) {
  const words = [...new Set(all)].filter((word) => !SAYS_NOTHING.test(word)).slice(0, MAX_WORDS);
  const found = new Map(words.map((word) => [word, new Set<string>()]));
  if (words.length === 0) return found;
  const search = ['grep', '-z', '-I', '-o', '-w', '-F', '--no-color', '--no-line-number', '--no-column'];
  const rows = await git(repository, [...search, ...words.flatMap((word) => ['-e', word]), commit], {
    accept: [1],
  });
  for (const row of rows.split('\n')) {
    const [file = '', word = ''] = row.slice(commit.length + 1).split('\0');
    found.get(word)?.add(file);
  }
  return found;
}

function sharedDepth(one: string, other: string): number {
  const folders = new Set(folderOf(other).split('/'));
  return folderOf(one)
    .split('/')
    .filter((name) => folders.has(name) && !SAYS_NOTHING.test(name)).length;
}

/** Gives each test file a score: the higher, the likelier that the change breaks it. `related` is best first. */
export async function proximityTo(
  comparison: Comparison,
  related: string[],
): Promise<(test: string) => number> {
  const { runs, head, changed } = comparison;
  const sources = changed.filter((file) => !isTestFile(file));
  const removed = await removedWords(comparison, sources.slice(0, MAX_WORDS));
  const names = [...(await changedNames(comparison, sources)), ...removed];
  const found = await filesContaining(runs.options.repository, head, [...names, ...sources.map(moduleOf)]);
  const holders = [...found.values()];
  const usersOfRemoved = removed.map((word) => found.get(word));
  // A word that few files contain says more, and one that is gone is likely to break them.
  const weightOf = (files: Set<string>) =>
    (usersOfRemoved.includes(files) ? 24 : 8) / Math.log2(2 + files.size);
  const { paths } = await runs.tree(head);
  const packages = new Set(
    foldersWith(paths, /^package\.json$/).filter((folder) => !isAuxiliaryFolder(folder)),
  );
  const ownSubject = (file: string) => `${ownerOf(packages, file)}/${subjectOf(file)}`;
  const subjects = new Map<string, number>();
  const raise = (subject: string, weight: number) =>
    subjects.set(subject, Math.max(subjects.get(subject) ?? 0, weight));
  // Many packages have a file of the same name, such as `types`, so it says less of another package's tests.
  const weigh = (file: string, weight: number) => {
    raise(ownSubject(file), weight);
    raise(subjectOf(file), weight / 2);
  };
  for (const files of holders)
    for (const file of [...files].filter((one) => !isTestFile(one))) weigh(file, weightOf(files));
  for (const file of sources) weigh(file, 8);
  const users = new Set(
    names.flatMap((name) => [...(found.get(name) ?? [])].filter((file) => !isTestFile(file)).map(ownSubject)),
  );
  const changedSubjects = new Set(sources.map(subjectOf));
  // The tests of `cart` may be split into `cart-total` and `cart_tax`.
  const isPartOfOne = (test: string) =>
    subjectOf(test)
      .split(/[-_]/)
      .some((part) => changedSubjects.has(part));
  // Only some of their tests have run so far.
  const begun = comparison.done.flatMap(({ selection }) => selection.files ?? []);
  const anchors = changed.slice(0, MAX_WORDS);
  const scoreOf = (test: string) =>
    (changed.includes(test) ? 100 : 0) +
    (related.includes(test) || begun.includes(test) ? 8 : 0) +
    Math.max(
      subjects.get(ownSubject(test)) ?? subjects.get(subjectOf(test)) ?? 0,
      isPartOfOne(test) ? 6 : 0,
    ) +
    holders.reduce((sum, files) => sum + (files.has(test) ? weightOf(files) : 0), 0) +
    Math.max(0, ...anchors.map((file) => sharedDepth(test, file)));

  // Where one runner serves a workspace, the tests of a package's code that uses what changed, and its nearest file,
  // run before the far ones of the changed package.
  const firsts = new Map<string | undefined, { test: string; score: number }>();
  for (const test of packages.size > 1 ? [...paths].filter(isNamedAsATest) : []) {
    const [owner, score] = [ownerOf(packages, test), scoreOf(test)];
    if (score > (firsts.get(owner)?.score ?? -1)) firsts.set(owner, { test, score });
  }
  const bonusOf = (test: string) =>
    firsts.size > 0 && users.has(ownSubject(test))
      ? 7
      : firsts.get(ownerOf(packages, test))?.test === test
        ? 4
        : 0;
  return (test) => scoreOf(test) + bonusOf(test);
}

/** The few among `tests` that most likely read these helpers, snapshots or data files. */
export async function readersOf(
  { runs, head }: Comparison,
  files: string[],
  tests: string[],
): Promise<string[]> {
  const foldersOf = (file: string) =>
    folderOf(file)
      .split('/')
      .filter((name) => !SAYS_NOTHING.test(name));
  const words = files.flatMap((file) => [path.posix.basename(file), stemOf(file), ...foldersOf(file)]);
  const holders = await filesContaining(runs.options.repository, head, words);
  const readers = files.slice(0, MAX_WORDS).flatMap((file) => {
    const names = (test: string, word: string) => Number(holders.get(word)?.has(test) ?? false);
    const scoreOf = (test: string) =>
      6 *
        Number(
          [subjectOf(file), ...foldersOf(file)].includes(subjectOf(test)) &&
            folderContains(folderOf(test), file),
        ) +
      4 * names(test, path.posix.basename(file)) +
      2 * names(test, stemOf(file)) +
      2 * Math.max(0, ...foldersOf(file).map((folder) => names(test, folder))) +
      Number(folderContains(folderOf(test), file));
    const ranked = tests.map((test) => ({ test, score: scoreOf(test) })).sort((a, b) => b.score - a.score);
    const least = Math.max(3, (ranked[0]?.score ?? 0) - 3);
    return ranked.filter(({ score }) => score >= least).slice(0, MAX_READERS);
  });
  return [...new Set(readers.map(({ test }) => test))];
}

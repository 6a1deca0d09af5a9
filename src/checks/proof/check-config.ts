import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { readFiles } from '../../git/trees';
import type { Comparison } from './comparison';

const CONFIG =
  /(^|\/)([jt]sconfig[\w.-]*\.json|\.?(eslint|biome|oxlint|xo|stylelint|prettier|flow|jest|vitest|vite|mocha|ava|jasmine|karma|babel|borp|tap|pytest|mypy|pyright|ruff|flake8|pylint|golangci|clippy|rspec|rubocop|phpunit)(rc|ignore|config|\.config|\.conf|\.workspace|\.setup)[\w.]*|\.?(pytest|mypy|tox)\.ini|\.?(ruff|clippy|pytest)\.toml|\.(flake8|rspec|golangci\.\w+|rubocop\.yml|borp\.\w+)|(biome|jasmine)\.jsonc?|mocha\.opts|phpunit\.xml[\w.]*|conftest\.py)$/;
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|pom\.xml|(build|settings)\.gradle(\.kts)?|CMakeLists\.txt|Makefile|[\w.]+\.csproj)$/;
const CHECK_KEYS = [
  'scripts',
  'eslintConfig',
  'eslintIgnore',
  'jest',
  'mocha',
  'ava',
  'xo',
  'standard',
  'tap',
  'tsd',
];
const CHECK_SECTION =
  /^\[+(tool[.:])?(mypy|ruff|pytest|pyright|basedpyright|pylint|flake8|ty|lints|workspace\.lints)\b/;

export const isManifest = (path: string) => MANIFEST.test(path);

/** The part of a file that says how checks run. */
function checkPartOf(path: string, text = ''): string {
  if (CONFIG.test(path) || path.endsWith('Makefile')) return text;
  if (!path.endsWith('package.json'))
    return text
      .split(/^(?=\[)/m)
      .filter((section) => CHECK_SECTION.test(section))
      .join('');
  const manifest = z.record(z.string(), z.unknown()).catch({}).parse(parse(text));
  return JSON.stringify(CHECK_KEYS.map((key) => manifest[key]));
}

/** The changed files in which the change alters how tests, a type-check or a lint are run. */
export async function checkConfigAmong({ runs, base, head, changed }: Comparison): Promise<string[]> {
  const paths = changed.filter((path) => CONFIG.test(path) || MANIFEST.test(path));
  const [before, after] = await Promise.all(
    [base, head].map((commit) => readFiles(runs.options.repository, commit, paths)),
  );
  return paths.filter((path) => {
    const [old, now] = [before, after].map((files) => files?.get(path)?.toString());
    // A manifest that comes or goes is a package that does, not an edit of its checks.
    if (!CONFIG.test(path) && (old === undefined || now === undefined)) return false;
    return checkPartOf(path, old) !== checkPartOf(path, now);
  });
}

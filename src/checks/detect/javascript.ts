import { existsSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { Suite } from '../../domain/checks';
import { foldersWith, holds, inFolder, upFrom } from '../tree';
import { suitesOf } from './command-line';
import { usedFolders, type Source } from './source';

const Table = z.record(z.string(), z.string()).catch({});
const Manifest = z.object({
  name: z.string().catch(''),
  scripts: Table,
  dependencies: Table,
  devDependencies: Table,
  peerDependencies: Table,
  workspaces: z.unknown().optional(),
});

export const manifestOf = (source: Source, folder: string) =>
  Manifest.safeParse(parse(source.text(folder, 'package.json'))).data ?? Manifest.parse({});

const needsOf = (manifest: z.infer<typeof Manifest>) => ({
  ...manifest.dependencies,
  ...manifest.devDependencies,
});

const INSTALLS = [
  ['pnpm-lock.yaml', 'pnpm', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn', 'yarn install --frozen-lockfile'],
  ['package-lock.json', 'npm', 'npm ci'],
] as const;
const RUNS_OTHER_PACKAGES =
  /\b(turbo|lerna|nx|workspaces?)\b|pnpm .*(-r|--recursive|--filter)\b|npm .* -ws?\b/;
const TYPECHECK_SCRIPTS = ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'tsc'];

function managerOf(source: Source, folder: string) {
  for (const above of upFrom(folder)) {
    const found = INSTALLS.find(([lock]) => source.has(inFolder(above, lock)));
    if (found) return { name: found[1], install: { folder: above, command: found[2] } };
  }
  const top = upFrom(folder).find((above) => manifestOf(source, above).workspaces) ?? folder;
  return { name: 'npm', install: { folder: top, command: 'npm install --no-package-lock' } };
}

/** Nothing, if the package needs no dependencies or the checkout has them. */
export function installFor(source: Source, folder: string): Suite['install'] {
  const { install } = managerOf(source, folder);
  const folders = upFrom(folder).filter((above) => holds(install.folder, above));
  const isPresent = folders.some((above) => existsSync(path.join(source.checkout, above, 'node_modules')));
  const isNeeded = folders.some((above) => Object.keys(needsOf(manifestOf(source, above))).length > 0);
  return isNeeded && !isPresent ? install : undefined;
}

export function javascriptSuites(source: Source): Suite[] {
  const folders = foldersWith(source.paths, /^package\.json$/);
  const manifests = new Map(folders.map((folder) => [folder, manifestOf(source, folder)]));
  const needs = new Map(
    [...manifests].map(([folder, one]) => [folder, { ...needsOf(one), ...one.peerDependencies }]),
  );
  const uses = usedFolders(folders, (user, used) =>
    Object.hasOwn(needs.get(user) ?? {}, manifests.get(used)?.name ?? ''),
  );

  const suites = [...manifests].flatMap(([folder, manifest]) => {
    const { scripts } = manifest;
    const manager = managerOf(source, folder).name;
    const script = (...names: string[]) => {
      const name = names.find((one) => scripts[one] && !/no test specified/.test(scripts[one]));
      return name && `${manager} run ${name}`;
    };
    const has = (name: string) => name in needsOf(manifest);
    const lines = {
      test: script('test', 'test:unit') ?? ['vitest', 'jest', 'mocha'].find(has),
      typecheck:
        script(...TYPECHECK_SCRIPTS) ??
        (has('typescript') && source.has(inFolder(folder, 'tsconfig.json')) ? 'tsc --noEmit' : undefined),
      lint: script('lint'),
    };
    return (['test', 'typecheck', 'lint'] as const)
      .flatMap((kind) =>
        lines[kind] ? suitesOf(kind, lines[kind], { folder, scripts, paths: source.paths }) : [],
      )
      .map((suite): Suite => ({ ...suite, language: 'javascript', uses: uses.get(folder) ?? [] }));
  });
  // A script that only runs those of the packages below it would run them all for every change.
  const isDelegated = (suite: Suite) =>
    suite.runner === 'other' &&
    RUNS_OTHER_PACKAGES.test([suite.command, ...suite.scripts].join('\n')) &&
    suites.some(
      (other) =>
        other.kind === suite.kind && other.folder !== suite.folder && holds(suite.folder, other.folder),
    );
  const own = suites.filter((suite) => !isDelegated(suite));

  if (
    own.some((suite) => suite.kind === 'test') ||
    foldersWith(source.paths, /\.test\.[cm]?js$/).length === 0
  )
    return own;
  const builtIn = suitesOf('test', 'node --test', { folder: '', scripts: {}, paths: source.paths });
  return [...builtIn.map((suite): Suite => ({ ...suite, language: 'javascript' })), ...own];
}

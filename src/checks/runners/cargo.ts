import path from 'node:path';
import { inFolder, upFrom } from '../tree';
import { crateOf, modulesOf, type Module, type CargoTarget } from './cargo-targets';
import {
  chosenPaths,
  readIfThere,
  repositoryPath,
  without,
  type Invocation,
  type Reported,
  type TestRunner,
} from './reader';

const STATUSES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;
const CHOOSES_TARGETS = /^--(lib|bins|tests|all-targets|doc|workspace|all)$/;

async function modulesIn({ root, suite, paths }: Invocation): Promise<Module[]> {
  const read = async (file: string) => (await readIfThere(path.join(root, file))) ?? '';
  const { targets } = crateOf(await read(inFolder(suite.folder, 'Cargo.toml')), suite.folder, paths);
  return modulesOf(targets, suite.folder, new Set(paths), read);
}

const optionOf = ({ kind, name }: CargoTarget) => (kind === 'lib' ? '--lib' : `--${kind}=${name}`);

/** Where each chosen file is compiled. One that is a target of its own is run as that. */
const placesOf = (modules: Module[], files: string[]) =>
  files.flatMap((file) => modules.find((one) => one.file === file) ?? []);

/** What the names of a file's tests start with. Nothing, if it is run with its whole target. */
const filtersOf = ({ target, module, inline }: Module) =>
  module ? [module] : target.kind === 'test' ? [] : inline.map((name) => `${name}::`);

/** The chosen files, or with none chosen the test targets, that did not compile. */
function uncompiled(invocation: Invocation, modules: Module[], output: string): Reported[] | undefined {
  const failures = [
    ...output.matchAll(
      /^error: could not compile `[^`]+`(?: \((?:test "([^"]+)"|(lib test|bin "[^"]+" test)|[^)]*)\))?/gm,
    ),
  ];
  const chosen = chosenPaths(invocation);
  const places = chosen
    ? placesOf(modules, chosen)
    : modules.filter(({ module, target }) => !module && target.kind === 'test');
  const failed = places.filter(({ target }) =>
    failures.some(([, test, unit]) =>
      test ? target.kind === 'test' && target.name === test : unit ? target.kind !== 'test' : chosen,
    ),
  );
  const message = output.slice(Math.max(0, output.search(/^error/m)));
  return failed.length > 0
    ? failed.map(({ file }) => ({ path: file, status: 'failed', message }))
    : undefined;
}

/** Cargo's machine-readable report needs a nightly compiler, so its plain output is read. */
export const cargo: TestRunner = {
  language: 'rust',
  compiles: true,
  stopsAtALoadError: true,

  /** A filter applies to every target of a command, so those with filters get commands of their own. */
  async batches(invocation, files) {
    const modules = await modulesIn(invocation);
    const batches = new Map<string, string[]>();
    for (const file of files) {
      const [place] = placesOf(modules, [repositoryPath(invocation, file)]);
      // Without its crate's manifest, as at the top of a workspace, all is run.
      if (!place && modules.length > 0) continue;
      const key = place && filtersOf(place).length > 0 ? optionOf(place.target) : '';
      batches.set(key, [...(batches.get(key) ?? []), file]);
    }
    return [...batches.values()];
  },

  async command(invocation) {
    const { suite, dry } = invocation;
    const files = chosenPaths(invocation);
    const places = files ? placesOf(await modulesIn(invocation), files) : [];
    const all = without(suite.words, /^(-q|--quiet|--no-fail-fast|--nocapture)$/);
    const words = places.length > 0 ? without(all, CHOOSES_TARGETS, /^--(test|bin)$/) : all;
    const targets = new Set(places.map(({ target }) => optionOf(target)));
    const filters = dry ? [] : places.flatMap(filtersOf);
    return [
      ...words.toSpliced(words.indexOf('test') + 1, 0, ...targets, dry ? '--no-run' : '--no-fail-fast'),
      ...(filters.length > 0 && !words.includes('--') ? ['--'] : []),
      ...filters,
    ];
  },

  async read(invocation, output) {
    const modules = await modulesIn(invocation);
    // Cargo names each program on stderr and the program reports on stdout, so they are paired by order.
    const programs = [...output.matchAll(/^ +(?:Running (?:unittests )?(\S+)|Doc-tests )/gm)].map(
      (match) => match[1],
    );
    const sections = output.split(/^running \d+ tests?$/m).slice(1);
    if (sections.length === 0) return uncompiled(invocation, modules, output);
    const paths = new Set(invocation.paths);
    return sections.flatMap((section, at) => {
      const messages = new Map(
        section
          .split(/^---- /m)
          .slice(1)
          .map((part) => [
            part.slice(0, part.indexOf(' stdout ----')),
            part.slice(part.indexOf('\n') + 1).split(/^failures:$/m)[0],
          ]),
      );
      const root = programs[at] && repositoryPath(invocation, programs[at]);
      const own = modules
        .filter(({ target }) => target.root === root)
        .sort((a, b) => b.module.length - a.module.length);
      // A documentation test is named after its file, from the top of the workspace.
      const documented = (name: string) =>
        upFrom(invocation.suite.folder)
          .map((top) => inFolder(top, name.replace(/ - .*/, '')))
          .find((file) => paths.has(file));
      const results = [
        ...section.matchAll(/^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/gm),
      ].map(([, name = '', status]): Reported => ({
        path: root ? (own.find(({ module }) => name.startsWith(module))?.file ?? root) : documented(name),
        // Its line number moves with every edit above it.
        name: name.replace(/ \(line \d+\)/, ''),
        status: STATUSES[status as keyof typeof STATUSES],
        message: messages.get(name),
      }));
      const crashed =
        root && !/^test result: /m.test(section) && /^error: test failed|\(signal: \d+/m.test(section);
      return crashed
        ? [...results, { path: root, status: 'failed' as const, message: section.slice(-1500) }]
        : results;
    });
  },
};

import { join } from 'node:path';
import type { Suite } from '../../domain/proof/checks';
import { runsFile } from '../test-files';
import { folderContains } from '../tree';
import {
  chosenPaths,
  NO_SUCH_TEST,
  readIfThere,
  repositoryPath,
  without,
  type Reported,
  type TestRunner,
} from './reader';
import { readTap } from './tap';

const SEPARATOR = ' › ';
const CRASH = /^(?:No tests found in ([^,]+).*|(.+) exited (?:with a non-zero exit code|due to).*)$/;

/** With several files, AVA starts each title with what is particular to its file's path. */
function titlesOf(files: string[]): Map<string, string> {
  const [first = ''] = files;
  let shared = first.slice(0, first.lastIndexOf('/') + 1);
  while (!files.every((file) => file.startsWith(shared))) shared = shared.replace(/[^/]*\/$/, '');
  return new Map(
    files.map((file) => {
      const parts = file
        .slice(shared.length)
        .split('/')
        .filter((part) => part !== '__tests__');
      const name = (parts.pop() ?? '')
        .replace(/\.\w+$/, '')
        .replace(/\.(test|spec)$/, '')
        .replace(/^test-/, '');
      return [[...parts, name].join(SEPARATOR), file];
    }),
  );
}

/** Such a point is titled with the first line of its error's stack: the error's name, or the place of a syntax error. */
function isUncaught(title: string, message: string): boolean {
  const name = /^ *name: (\w+)/m.exec(message)?.[1];
  const isOwn = /^(\w+)(: | \[|$)/.exec(title)?.[1] === name && !/^ *assertion: /m.test(message);
  return (
    (name !== undefined && isOwn) ||
    /^(uncaught-exception|unhandled-rejection|(file:|\/|\w:\\).*:\d+)$/.test(title)
  );
}

async function setsTimeout(root: string, { folder, words }: Suite): Promise<boolean> {
  const names = ['package.json', 'ava.config.js', 'ava.config.cjs', 'ava.config.mjs'];
  const texts = await Promise.all(names.map((name) => readIfThere(join(root, folder, name))));
  return (
    words.some((word) => /^(--timeout|--config|-T)/.test(word)) || /\btimeout['"]? *:/.test(texts.join())
  );
}

export const ava: TestRunner = {
  language: 'javascript',
  command: async ({ root, suite, files, targets, dry }) => [
    ...without(suite.words, /^(--watch|-w|--verbose|-v|--tap|-t|--fail-fast|--update-snapshots|-u)$/),
    ...(files ?? targets),
    ...['--tap', '--no-fail-fast'],
    // By default it gives up after ten seconds, which a busy machine can need just to load the files.
    ...((await setsTimeout(root, suite)) ? [] : ['--timeout=45s']),
    ...(dry ? [`--match=${NO_SUCH_TEST}`] : []),
  ],

  read(invocation, output) {
    const { suite, paths } = invocation;
    const known = suite.testFiles
      ? paths.filter((file) => folderContains(suite.folder, file) && runsFile(suite, file))
      : [];
    const files =
      chosenPaths(invocation)?.filter((file) => known.length === 0 || known.includes(file)) ?? known;
    const titles = titlesOf(files);
    const tracked = new Set(paths);
    const place = (title: string) => {
      if (files.length === 1) return { path: files[0], name: title };
      const parts = title.split(SEPARATOR);
      const starts = parts.map((_, at) => parts.slice(0, at).join(SEPARATOR));
      const at = starts.findLastIndex((start) => titles.has(start));
      return { path: titles.get(starts[at] ?? ''), name: parts.slice(Math.max(0, at)).join(SEPARATOR) };
    };

    const results: Reported[] = [];
    // An uncaught error is reported apart from the exit of its file, and names no file.
    let uncaught = '';
    for (const { name, status, message = '' } of readTap(output) ?? []) {
      const [, empty, exited] = (status === 'failed' && CRASH.exec(name)) || [];
      const file = empty ?? exited;
      if (file) {
        const path = repositoryPath(invocation, file);
        const own = tracked.has(path)
          ? path
          : (files.find((one) => one.replace(/\.\w+$/, '').endsWith(file.replace(/^[^/]*|\.\w+$/g, ''))) ??
            path);
        results.push({ path: own, status: 'failed', message: `${uncaught}${name}` });
        uncaught = '';
      } else if (status === 'failed' && isUncaught(name, message)) {
        uncaught += `${name}\n${message}`;
      } else results.push({ ...place(name), status, message });
    }
    if (uncaught) results.push({ ...place('An uncaught error'), status: 'failed', message: uncaught });
    return results.length > 0 ? results : undefined;
  },
};

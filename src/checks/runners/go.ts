import path from 'node:path';
import { z } from 'zod';
import { folderOf, inFolder, upFrom } from '../tree';
import {
  chosenPaths,
  parseJson,
  readIfThere,
  without,
  type Invocation,
  type Reported,
  type TestRunner,
} from './reader';

const Event = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  Test: z.string().optional(),
  Output: z.string().default(''),
});
const STATUSES: Record<string, Reported['status'] | undefined> = {
  pass: 'passed',
  fail: 'failed',
  skip: 'skipped',
};

const eventOf = (line: string) => Event.safeParse(parseJson(line)).data;

async function testsIn(file: string): Promise<string[]> {
  return (await readIfThere(file))?.match(/(?<=^func )(Test|Example|Fuzz)[\p{L}\d_]*/gmu) ?? [];
}

/** Go names packages and tests, but not their files. */
async function locator({ root, suite, paths }: Invocation, packages: Set<string>) {
  const top = upFrom(suite.folder).find((folder) => paths.includes(inFolder(folder, 'go.mod'))) ?? '';
  const name =
    /^module +"?([^\s"]+)/m.exec((await readIfThere(path.join(root, top, 'go.mod'))) ?? '')?.[1] ?? '';
  const testFiles = paths.filter((one) => one.endsWith('_test.go'));
  const folderOfPackage = (goPackage: string) => inFolder(top, `.${goPackage.slice(name.length)}`);
  const filesOf = (goPackage: string) =>
    testFiles.filter((file) => folderOf(file) === folderOfPackage(goPackage));
  const files = new Map<string, string>();
  for (const goPackage of packages) {
    for (const file of filesOf(goPackage))
      for (const test of await testsIn(path.join(root, file))) files.set(`${goPackage} ${test}`, file);
  }
  return {
    filesOf,
    pathOf: (goPackage: string, test = '') =>
      files.get(`${goPackage} ${test.replace(/\/.*/, '')}`) ?? (folderOfPackage(goPackage) || '.'),
  };
}

/** What `t.Error` prints. A parent whose subtest failed prints no such line. */
const OWN_COMPLAINT = /^\s+\S+\.go:\d+: /m;

export const go: TestRunner = {
  language: 'go',
  compiles: true,
  isSlowToStart: true,
  async command({ root, suite, files, names, targets, dry, coverage }) {
    const words = [...without(suite.words, /^-(json|failfast)$/, /^-count$/), '-json', '-count=1'];
    words.push(...(coverage?.words() ?? []));
    const packages = files
      ? [...new Set(files.map((file) => `./${folderOf(path.posix.normalize(file))}`))]
      : targets;
    if (dry) return [...words, '-run=^$', ...packages];
    if (!files) return [...words, ...packages];
    const all = (await Promise.all(files.map((file) => testsIn(path.join(root, suite.folder, file))))).flat();
    // A word that is in no test's name may be in a subtest's, which only a run can tell.
    const named =
      names?.map((name) => all.filter((test) => test.toLowerCase().includes(name.toLowerCase()))) ?? [];
    const tests = named.length > 0 && named.every((some) => some.length > 0) ? new Set(named.flat()) : all;
    return [...words, `-run=^(${[...tests].join('|')})$`, ...packages];
  },

  async read(invocation, output) {
    const lines = output
      .split('\n')
      .map(
        (line) =>
          eventOf(line) ?? { Action: 'build-output', Package: '', Test: undefined, Output: `${line}\n` },
      );
    const packages = new Set(lines.map((event) => event.Package).filter(Boolean));
    if (packages.size === 0) return undefined;
    const { pathOf, filesOf } = await locator(invocation, packages);
    const chosen = chosenPaths(invocation);
    const printed = new Map<string, string>();
    const parents = new Set<string>();
    const failedWithin = new Set<string>();
    const results: Reported[] = [];
    for (const { Action, Package, Test = '', Output } of lines) {
      const key = `${Package} ${Test}`;
      if (!Output.startsWith('=== ')) printed.set(key, (printed.get(key) ?? '') + Output);
      const status = STATUSES[Action];
      if (!status) continue;
      const message = printed.get(key) ?? '';
      if (!Test) {
        if (status !== 'failed' || failedWithin.has(key)) continue;
        const files = filesOf(Package).filter((file) => chosen?.includes(file) ?? true);
        const whole = (printed.get(' ') ?? '') + message;
        results.push(
          ...(files.length > 0 ? files : [pathOf(Package)]).map((file) => ({
            path: file,
            status,
            message: whole,
          })),
        );
        continue;
      }
      const isGroup =
        parents.has(key) && (status !== 'failed' || (failedWithin.has(key) && !OWN_COMPLAINT.test(message)));
      const parts = Test.split('/');
      for (const above of parts.map((_, at) => `${Package} ${parts.slice(0, at).join('/')}`)) {
        parents.add(above);
        if (status === 'failed') failedWithin.add(above);
      }
      const own = isGroup
        ? { isGroup, status: status === 'failed' ? ('passed' as const) : status }
        : { status };
      results.push({ path: pathOf(Package, Test), name: Test, message, ...own });
    }
    return results;
  },

  display: (output) =>
    output
      .split('\n')
      .map((line) => eventOf(line)?.Output ?? `${line}\n`)
      .join(''),
};

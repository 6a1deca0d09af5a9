import path from 'node:path';
import { z } from 'zod';
import { folderOf, inFolder, upFrom } from '../tree';
import { parseJson, readIfThere, without, type Invocation, type Reported, type TestRunner } from './reader';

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
async function locator({ root, suite, paths }: Invocation) {
  const top = upFrom(suite.folder).find((folder) => paths.includes(inFolder(folder, 'go.mod'))) ?? '';
  const name =
    /^module +"?([^\s"]+)/m.exec((await readIfThere(path.join(root, top, 'go.mod'))) ?? '')?.[1] ?? '';
  const files = new Map<string, string>();
  for (const file of paths.filter((one) => one.endsWith('_test.go'))) {
    for (const test of await testsIn(path.join(root, file))) files.set(`${folderOf(file)} ${test}`, file);
  }
  return (goPackage: string, test = '') => {
    const folder = inFolder(top, `.${goPackage.slice(name.length)}`);
    return files.get(`${folder} ${test.replace(/\/.*/, '')}`) ?? (folder || '.');
  };
}

export const go: TestRunner = {
  language: 'go',
  compiles: true,
  async command({ root, suite, files, targets, dry }) {
    const words = [...without(suite.words, /^-(json|failfast)$/, /^-count$/), '-json', '-count=1'];
    const packages = files
      ? [...new Set(files.map((file) => `./${folderOf(path.posix.normalize(file))}`))]
      : targets;
    if (dry) return [...words, '-run=^$', ...packages];
    if (!files) return [...words, ...packages];
    const names = await Promise.all(files.map((file) => testsIn(path.join(root, suite.folder, file))));
    return [...words, `-run=^(${names.flat().join('|')})$`, ...packages];
  },

  async read(invocation, output) {
    const lines = output
      .split('\n')
      .map(
        (line) =>
          eventOf(line) ?? { Action: 'build-output', Package: '', Test: undefined, Output: `${line}\n` },
      );
    if (!lines.some((event) => event.Package)) return undefined;
    const locate = await locator(invocation);
    const printed = new Map<string, string>();
    const failedPackages = new Set<string>();
    const results: Reported[] = [];
    for (const { Action, Package, Test, Output } of lines) {
      const key = `${Package} ${Test ?? ''}`;
      if (!Output.startsWith('=== ')) printed.set(key, (printed.get(key) ?? '') + Output);
      const status = STATUSES[Action];
      if (!status || (!Test && (status !== 'failed' || failedPackages.has(Package)))) continue;
      if (status === 'failed') failedPackages.add(Package);
      const message = (Test ? '' : (printed.get(' ') ?? '')) + (printed.get(key) ?? '');
      results.push({ path: locate(Package, Test), name: Test, status, message });
    }
    return results;
  },

  display: (output) =>
    output
      .split('\n')
      .map((line) => eventOf(line)?.Output ?? `${line}\n`)
      .join(''),
};

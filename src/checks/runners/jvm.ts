import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { runsFile } from '../test-files';
import { foldersWith, folderContains, inFolder } from '../tree';
import { readJunit } from './junit';
import { chosenPaths, readIfThere, type Invocation, type Reported, type TestRunner } from './reader';

const SOURCE = /(?:^|\/)src\/\w+\/(?:java|kotlin|scala|groovy)\/(.+)\.\w+$/;

const classOf = (file: string) =>
  (SOURCE.exec(file)?.[1] ?? path.posix.parse(file).name).replaceAll('/', '.');

/** Some assertion libraries, such as Truth, print no type with their error. */
const asAssertion = (message: string) =>
  /^[\w.$]+(Exception|Error|Failure)\b/.test(message) ? message : `AssertionError: ${message}`;

/** Each module writes its reports to a folder of its own, where those of earlier runs stay. */
function reportsIn(folder: string) {
  const folders = ({ root, suite, paths }: Invocation) => {
    const builds = foldersWith(paths, /^(pom\.xml|build\.gradle(\.kts)?)$/);
    const modules = paths.filter((file) => SOURCE.test(file)).map((file) => file.replace(SOURCE, ''));
    return [...new Set([...builds, ...modules])]
      .filter((one) => folderContains(suite.folder, one))
      .map((one) => path.join(root, one, folder));
  };
  return {
    clear: (invocation: Invocation) =>
      Promise.all(folders(invocation).map((one) => rm(one, { recursive: true, force: true }))),

    read: async (invocation: Invocation): Promise<Reported[] | undefined> => {
      const files = new Map(
        invocation.paths.filter((file) => SOURCE.test(file)).map((file) => [classOf(file), file]),
      );
      const results: Reported[] = [];
      for (const one of folders(invocation)) {
        for (const report of (await readdir(one).catch(() => [])).filter((name) =>
          /^TEST-.*\.xml$/.test(name),
        )) {
          for (const { name, classname, status, message, isError } of readJunit(
            await readIfThere(path.join(one, report)),
          ) ?? []) {
            const file = files.get(classname.replace(/\$.*/, ''));
            results.push({
              path: file,
              name: `${file ? classname.replace(/.*\./, '') : classname}.${name}`,
              status,
              message: message && !isError ? asAssertion(message) : message,
            });
          }
        }
      }
      return results.length > 0 ? results : undefined;
    },
  };
}

/** A module is compiled whole, so an error in it, or in one that it needs, fails each of its chosen files. */
const withUncompiled =
  (read: (invocation: Invocation) => Promise<Reported[] | undefined>, failure: RegExp, errors: RegExp) =>
  async (invocation: Invocation, output: string) => {
    const results = await read(invocation);
    if (!failure.test(output)) return results;
    const message = [...new Set(output.match(errors))].join('\n');
    const moduleOf = (file: string) => file.replace(SOURCE, '');
    const ran = new Set(results?.map(({ path: file = '' }) => moduleOf(file)));
    const named = message.replaceAll('\\', '/');
    const broken = new Set(
      invocation.paths.filter((file) => SOURCE.test(file) && named.includes(file)).map(moduleOf),
    );
    const files =
      chosenPaths(invocation) ??
      invocation.paths.filter(
        (file) => broken.has(moduleOf(file)) && SOURCE.test(file) && runsFile(invocation.suite, file),
      );
    const failed = files
      .filter((file) => !ran.has(moduleOf(file)))
      .map((file): Reported => ({ path: file, status: 'failed', message }));
    return failed.length > 0 ? [...(results ?? []), ...failed] : results;
  };

const surefire = reportsIn('target/surefire-reports');

/** Has Maven build only the modules that contain the chosen files, with those that they need. */
function onlyModules({ suite, files = [], paths }: Invocation): string[] {
  const modules = [...new Set(files.map((file) => inFolder('', file.replace(SOURCE, ''))))];
  const isModule = (folder: string) =>
    folder !== '' && paths.includes(inFolder(suite.folder, `${folder}/pom.xml`));
  const choosesItself = suite.words.some((word) => /^(-pl|--projects)/.test(word));
  return modules.length > 0 && modules.every(isModule) && !choosesItself
    ? ['-pl', modules.join(','), '-am']
    : [];
}

export const maven: TestRunner = {
  language: 'jvm',
  compiles: true,
  isSlowToStart: true,
  async command(invocation) {
    const { suite, files, dry } = invocation;
    await surefire.clear(invocation);
    const chosen = files
      ? [
          `-Dtest=${files.map(classOf).join(',')}`,
          '-Dsurefire.failIfNoSpecifiedTests=false',
          '-DfailIfNoTests=false',
        ]
      : [];
    return [
      ...suite.words,
      '--batch-mode',
      '--fail-at-end',
      // A failed test would keep the modules that need its module from running.
      '-Dmaven.test.failure.ignore=true',
      '-DtrimStackTrace=false',
      ...onlyModules(invocation),
      ...(dry ? ['-DskipTests'] : chosen),
    ];
  },
  read: withUncompiled(surefire.read, /COMPILATION ERROR|Compilation failure/, /^\[ERROR\] .*/gm),
};

const testResults = reportsIn('build/test-results/test');

export const gradle: TestRunner = {
  language: 'jvm',
  compiles: true,
  isSlowToStart: true,
  async command(invocation) {
    const { suite, files, dry } = invocation;
    await testResults.clear(invocation);
    // A daemon that is already running has the user's whole environment, and a new one would be ended with the run.
    const words = [
      ...suite.words.filter((word) => word !== 'test'),
      '--no-daemon',
      '--console=plain',
      '--continue',
    ];
    if (dry) return [...words, 'testClasses'];
    if (!files) return [...words, 'test'];
    const tasks = new Map<string, string[]>();
    for (const file of files) {
      const task = `${file.slice(1).replace(SOURCE, '').replaceAll('/', ':')}:test`;
      tasks.set(task, [...(tasks.get(task) ?? []), `--tests=${classOf(file)}`]);
    }
    return [...words, ...[...tasks].flat(2)];
  },
  read: withUncompiled(testResults.read, /Compilation (failed|error)/, /^.*\berror: .*(\n.*){0,4}|^e: .*/gm),
};

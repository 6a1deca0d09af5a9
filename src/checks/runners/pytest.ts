import { inFolder, upFrom } from '../tree';
import { readJunit } from './junit';
import { readIfThere, reportPath, type TestRunner } from './reader';

export const pytest: TestRunner = {
  language: 'python',
  command: ({ suite, files, targets, names, reports, dry }) => [
    ...suite.words,
    ...(files ?? targets),
    // A second -k would replace the project's own.
    ...(names && !suite.words.includes('-k') ? ['-k', names.join(' or ')] : []),
    ...['--tb=short', '--maxfail=0', '--continue-on-collection-errors'],
    // Only the older family of reports names each test's file.
    ...(dry ? ['--collect-only'] : [`--junitxml=${reports}/report.xml`, '-o', 'junit_family=xunit1']),
  ],

  // The report is written at the end, so all the time that no finished test accounts for is taken as stalled.
  async stalledFor(invocation, milliseconds) {
    const cases = readJunit(await readIfThere(reportPath(invocation, 'report.xml')));
    return cases?.reduce((left, { name, seconds }) => left - (name ? seconds * 1000 : 0), milliseconds);
  },

  async read(invocation) {
    const cases = readJunit(await readIfThere(reportPath(invocation, 'report.xml')));
    const paths = new Set(invocation.paths);
    // Names are relative to pytest's root folder, which is wherever it found its configuration.
    const roots = [
      ...upFrom(invocation.suite.folder),
      ...new Set(
        invocation.paths
          .filter((path) => /(^|\/)pytest\.ini$/.test(path))
          .map((path) => inFolder(path, '..')),
      ),
    ];
    const find = (file: string) => roots.map((root) => inFolder(root, file)).find((path) => paths.has(path));

    // An interrupted test is listed with no name.
    return cases
      ?.filter(({ name }) => name)
      .map(({ name, classname, file, status, message }) => {
        // The class name is the module's dotted path, then any classes. `file` is where an inherited test is defined.
        const parts = (classname || name).split('.');
        const modules = parts.map((_, at) => find(`${parts.slice(0, at + 1).join('/')}.py`));
        const at = modules.findLastIndex(Boolean);
        const path = modules[at] ?? (file && find(file));
        return {
          path,
          name: classname || !path ? [...parts.slice(at + 1), name].join('::') : undefined,
          status,
          message,
        };
      });
  },
};

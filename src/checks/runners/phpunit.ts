import { readJunit } from './junit';
import { readIfThere, reportPath, repositoryPath, without, type TestRunner } from './reader';

export const phpunit: TestRunner = {
  language: 'php',
  stopsAtALoadError: true,
  // Before version 10 it takes one file, and ignores any more.
  batches: (_invocation, files) => files.map((file) => [file]),
  command: ({ suite, files, targets, reports, dry }) => [
    ...without(suite.words, /^--stop-on-\w+$/, files ? /^--(log-junit|testsuite)$/ : /^--log-junit$/),
    ...['--no-coverage', '--do-not-cache-result'],
    ...(dry ? ['--list-tests'] : ['--log-junit', `${reports}/report.xml`]),
    ...(files ?? targets),
  ],
  async read(invocation) {
    const byClass = new Map(
      invocation.paths
        .filter((file) => file.endsWith('.php'))
        .map((file) => [file.replace(/.*\/|\.php$/g, ''), file]),
    );
    return readJunit(await readIfThere(reportPath(invocation, 'report.xml')))?.map(
      ({ name, classname, file, status, message, isError }) => {
        const owner = classname.replace(/.*[.\\]/, '');
        // `file` is where an inherited test is defined.
        const own = file?.endsWith(`${owner}.php`) ? undefined : byClass.get(owner);
        return {
          path: own ?? (file && repositoryPath(invocation, file)),
          name: `${owner}::${name}`,
          status,
          message: message && !isError ? `AssertionError: ${message}` : message,
        };
      },
    );
  },
};

import { repositoryPath, without, type Reported, type TestRunner } from './reader';

const STATUSES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

/** Cargo's machine-readable report needs a nightly compiler, so its plain output is read. */
export const cargo: TestRunner = {
  language: 'rust',
  compiles: true,
  command({ suite, files, dry }) {
    const words = without(suite.words, /^(-q|--quiet|--no-fail-fast|--nocapture)$/);
    const names = files?.map((file) => /^\.\/tests\/([^/]+?)(\/main)?\.rs$/.exec(file)?.[1]) ?? [];
    const chosen = names.every(Boolean) ? names.map((name) => `--test=${name ?? ''}`) : [];
    return words.toSpliced(words.indexOf('test') + 1, 0, ...chosen, dry ? '--no-run' : '--no-fail-fast');
  },

  read(invocation, output) {
    // Cargo names each program on stderr and the program reports on stdout, so they are paired by order.
    const programs = [...output.matchAll(/^ +(?:Running (?:unittests )?(\S+)|Doc-tests )/gm)].map(
      (match) => match[1],
    );
    const sections = output.split(/^running \d+ tests?$/m).slice(1);
    if (sections.length === 0) return undefined;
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
      const program = programs[at];
      return [...section.matchAll(/^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/gm)].map(
        ([, name = '', status]): Reported => ({
          path: program && repositoryPath(invocation, program),
          // A documentation test's line number moves with every edit above it.
          name: name.replace(/ \(line \d+\)/, ''),
          status: STATUSES[status as keyof typeof STATUSES],
          message: messages.get(name),
        }),
      );
    });
  },
};

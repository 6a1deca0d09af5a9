import type { CheckSet, Suite } from '../domain/proof/checks';
import { badInput } from '../domain/problem';
import { detectBuilds } from './build/detect-builds';
import { CONFIG_FILE, configIn, type Config } from './config';
import { cmakeSuites } from './detect/cmake';
import { suitesOf, wordsOf } from './detect/command-line';
import { installFor, javascriptSuites } from './detect/javascript';
import { dotnetSuites, goSuites, jvmSuites, phpSuites, rubySuites } from './detect/languages';
import { pythonSuites } from './detect/python';
import { rustSuites } from './detect/rust';
import { projectFilesOf, type ProjectFiles } from './detect/source';
import { withTestFiles } from './detect/test-files';
import { packageIn } from './detect/wrappers';
import { RUNNERS } from './runners/runners';
import { inFolder } from './tree';

export { commandsToAllow, testSuiteFor } from './suites';

const FINDERS = [
  javascriptSuites,
  pythonSuites,
  goSuites,
  rustSuites,
  jvmSuites,
  cmakeSuites,
  rubySuites,
  phpSuites,
  dotnetSuites,
];
const PLAIN_INSTALL = /^(npm (ci|install)|(pnpm|bun) install|bun ci|yarn( install)?)( --[\w=-]+)*$/;

function configured(
  source: ProjectFiles,
  kind: Suite['kind'],
  commands: NonNullable<Config['test']>,
): Suite[] {
  return [commands].flat().flatMap((entry) => {
    const given = typeof entry === 'string' ? { command: entry } : entry;
    const [, into = '', line = given.command] = /^cd (\w[\w/-]*) *&&(.+)$/.exec(given.command) ?? [];
    const folder = inFolder(inFolder('', given.folder ?? ''), into);
    const suites = suitesOf(kind, line.trim(), { ...packageIn(source, folder), isGiven: true });
    return given.report ? suites.map((suite) => ({ ...suite, report: given.report })) : suites;
  });
}

/** Finds the checks of `commit`, as the checkout's configuration overrides them. Runs nothing of the project's. */
export async function detectChecks(
  checkout: string,
  commit: string,
  override: {
    testCommand?: string;
    /** Taken as if the configuration had them, where it lacks them. */ keys?: Config;
    /** Where `commit` is, if not in the checkout. */ repository?: string;
  } = {},
): Promise<CheckSet> {
  if (override.testCommand?.trim() === '')
    throw badInput('The test command is empty. Give one, such as "npm test".');
  const { repository = checkout } = override;
  const source = await projectFilesOf(checkout, repository, commit);
  const file = { ...override.keys, ...(await configIn(checkout)) };
  const config = { ...file, test: override.testCommand ?? file.test };
  const sandbox = wordsOf(config.sandbox ?? '');
  if (!sandbox)
    throw badInput(
      `${CONFIG_FILE} is not valid. "sandbox" must be a program and its options, with no shell syntax.`,
    );

  const detected = (await Promise.all(FINDERS.map(async (find) => find(source)))).flat();
  const chosen = (['test', 'typecheck', 'lint'] as const).flatMap((kind) => {
    const commands = config[kind];
    return commands ? configured(source, kind, commands) : detected.filter((suite) => suite.kind === kind);
  });
  const distinct = new Map(chosen.map((suite) => [`${suite.folder}\0${suite.command}`, suite]));

  // A plain install is kept apart from the rest of set-up, so that its result serves later jobs.
  const setUp = [config.setUp ?? []].flat();
  const install = PLAIN_INSTALL.test(setUp[0] ?? '') ? setUp.shift() : undefined;
  const suites = [...distinct.values()].map((found): Suite => {
    const suite = withTestFiles(source, found);
    const language =
      suite.language ?? (suite.runner === 'other' ? undefined : RUNNERS[suite.runner].language);
    if (install) return { ...suite, language, install: { folder: '', command: install } };
    const needsNode = (language ?? 'javascript') === 'javascript' && setUp.length === 0;
    return { ...suite, language, install: needsNode ? installFor(source, suite.folder) : undefined };
  });
  const builds = await detectBuilds(source, { repository, commit }, suites, config.build);
  return {
    suites,
    setUp,
    builds,
    copy: config.copy ?? [],
    sandbox,
    timeLimitSeconds: config.timeLimitSeconds,
  };
}

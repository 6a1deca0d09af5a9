import { writeFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { Command, Option } from 'commander';
import { problemOf } from '../../../src/domain/problem';
import { Settings } from '../../../src/domain/settings';
import { openEmbedder } from '../../../src/models/embedder';
import { Models } from '../../../src/models/models';
import { homeFolder } from '../../../src/platform/folders';
import { count } from '../count';
import { readCases } from './cases';
import { codeVersion, collect } from './collect';
import { fit } from './fit';
import { report } from './report';
import { KeptVectors } from './vectors';

async function embeddedSpec() {
  const models = new Models({
    home: homeFolder(),
    settings: () => Settings.parse({}),
    secret: async () => undefined,
  });
  try {
    if (await models.offer('embedder')) {
      await models.install('embedder', { signal: new AbortController().signal, onProgress() {} });
    }
    return await models.embedderSpec('embedded');
  } finally {
    await models.close();
  }
}

async function run(project: string): Promise<void> {
  const options = new Command('npm run bench:locate --')
    .requiredOption('--cases <file>', 'issues and their fixes, as JSON lines')
    .requiredOption('--repos <dir>', 'git directories as <owner>+<name>/repo; they are only read')
    .addOption(
      new Option('--embedder <name>', 'the embedded one is downloaded if needed')
        .choices(['none', 'embedded'])
        .default('none'),
    )
    .option('--sample <count>', 'only this many cases, always the same ones', count)
    .option('--minutes <count>', 'stop recording after this long; the next run continues', count)
    .option(
      '--work <dir>',
      'where checkouts, indexes, vectors and recordings are kept',
      path.join(os.tmpdir(), 'fixwright-bench-locate'),
    )
    .option('--write-weights', "fit on all cases and replace the product's weights")
    .parse()
    .opts();
  const cases = await readCases(options.cases, options.sample);
  const vectors =
    options.embedder === 'none'
      ? undefined
      : new KeptVectors(path.join(options.work, 'vectors.sqlite'), await openEmbedder(await embeddedSpec()));
  const recorded = await collect(cases, {
    repos: options.repos,
    work: options.work,
    folder: path.join(options.work, `recordings-${options.embedder}-${await codeVersion(project)}`),
    vectors,
    deadline: Date.now() + (options.minutes ?? Infinity) * 60_000,
  }).finally(() => vectors?.close());
  if (recorded.length < cases.length) {
    console.error(`${recorded.length} of ${cases.length} cases are recorded. Run it again to continue.`);
    process.exitCode = 3;
    return;
  }
  console.log(report(recorded));
  if (options.writeWeights) {
    await writeFile(
      path.join(project, 'src/codebase/rank/weights.json'),
      `${JSON.stringify(fit(recorded), null, 2)}\n`,
    );
  }
}

export const main = (project: string) =>
  run(project).catch((error: unknown) => {
    const { kind, message } = problemOf(error);
    console.error(message);
    process.exitCode = kind === 'input' ? 2 : 1;
  });

import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { badInput, problemOf } from '../../../src/domain/problem';
import { count } from '../count';
import { pick, readCases } from './cases';
import { measure } from './measure';
import { report } from './report';
import { appendResult, isFinished, latest, readResults, type Measure } from './results';
import { strengthReport } from './strength';

const MEASURES = new Map<string, Measure[]>([
  ['proven', ['proven']],
  ['false', ['without-fix', 'with-break']],
  ['time', ['time']],
  ['strength', ['strength']],
  ['one-case', ['one-case']],
  ['executed', ['executed']],
]);

const measuresOf = (list: string) =>
  list.split(',').flatMap((name) => {
    const measures = MEASURES.get(name.trim());
    if (!measures) throw new InvalidArgumentError(`Choose from ${[...MEASURES.keys()].join(', ')}.`);
    return measures;
  });

const readOptions = () =>
  new Command('npm run bench:prove --')
    .requiredOption('--cases <file>', 'real fixes with their tests, as JSON lines')
    .option('--repos <dir>', "checkouts that are set up; each is moved to its cases' commits")
    .option('--only <names...>', 'only these repositories or cases')
    .option('--per-repository <count>', 'only the first cases of each repository', count)
    .option('--measures <list>', 'some of proven,false,time,strength,one-case,executed', measuresOf)
    .option('--again', 'repeat measures that are finished')
    .option('--cli <file>', "another build's cli.js")
    .option('--minutes <count>', 'the longest that one proof may take', count, 20)
    .option(
      '--work <dir>',
      "where results, proofs and Fixwright's homes are kept",
      path.join(os.tmpdir(), 'fixwright-bench-prove'),
    )
    .option('--report', 'run nothing, and print the results so far')
    .parse()
    .opts();

async function run(buildCli: () => Promise<string>): Promise<void> {
  const options = readOptions();
  const cases = pick(await readCases(options.cases), options.only, options.perRepository);
  const work = path.resolve(options.work);
  const file = path.join(work, 'results.jsonl');
  if (!options.report) {
    if (!options.repos) throw badInput('Name the folder of repositories with --repos.');
    const cli = path.resolve(options.cli ?? (await buildCli()));
    if (!existsSync(cli)) throw badInput(`${cli} does not exist. Build it first.`);
    const bench = { cli, work, repos: path.resolve(options.repos), milliseconds: options.minutes * 60_000 };
    const earlier = options.again ? [] : await readResults(file);
    const measures: Measure[] = options.measures ?? [...MEASURES.values()].flat();
    for (const one of cases) {
      const wanted = measures.filter(
        (name) =>
          (name !== 'with-break' || one.break) &&
          (name !== 'one-case' || one.oneCase) &&
          !isFinished(latest(earlier, one.id, name)),
      );
      if (wanted.length === 0) continue;
      try {
        for await (const result of measure(one, wanted, bench)) {
          await appendResult(file, result);
          const { result: verdict, milliseconds, reason } = result.outcome;
          console.error(
            `${one.id}, ${result.measure}: ${verdict} in ${Math.round(milliseconds / 1000)} s. ${reason}`,
          );
        }
      } catch (error) {
        console.error(`${one.id} was not measured to the end: ${problemOf(error).message}`);
        process.exitCode = 1;
      }
    }
  }
  const [ids, results] = [cases.map(({ id }) => id), await readResults(file)];
  console.log(`${report(ids, results)}\n\n${strengthReport(ids, results)}`.trimEnd());
}

export function main(buildCli: () => Promise<string>): Promise<void> {
  // Commands run in process groups of their own, and are ended on exit.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
  return run(buildCli).catch((error: unknown) => {
    const { kind, message } = problemOf(error);
    console.error(message);
    process.exitCode = kind === 'input' ? 2 : 1;
  });
}

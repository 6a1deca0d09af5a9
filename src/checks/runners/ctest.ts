import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { lineOf } from '../detect/words';
import { runsFile } from '../test-files';
import { relativeTo } from '../tree';
import { SCRATCH } from '../worktree/commands';
import { askForTargets, programsIn, type Program } from './cmake-targets';
import { readCtest } from './ctest-output';
import { merged } from './outcomes';
import {
  chosenPaths,
  parseJson,
  readIfThere,
  type Invocation,
  type RunnerResult,
  type Reported,
  type Start,
  type SteppedRunner,
} from './reader';

const Listing = z.object({
  tests: z.array(z.object({ name: z.string(), command: z.array(z.string()).default([]) })),
});
const DECLARATION = /^\s*\w*TEST\w*\(\s*(\w+),\s*(\w+)/gm;

const testFilesIn = ({ suite }: Invocation, program: Program) =>
  program.sources.filter((file) => runsFile(suite, file));

/** Finds the file of a program's test by its declaration. */
async function locator(
  invocation: Invocation,
  program: Program,
): Promise<(name: string) => string | undefined> {
  const declared = new Map<string, string>();
  const files = testFilesIn(invocation, program);
  for (const file of files) {
    const text = (await readIfThere(path.join(invocation.root, file))) ?? '';
    for (const [, group = '', name = ''] of text.matchAll(DECLARATION))
      declared.set(`${group}.${name}`, file);
  }
  const main =
    files.find((file) => path.posix.parse(file).name === program.name) ?? files[0] ?? program.sources[0];
  // Tests with parameters are named `Prefix/Group.Name/0` or `Group/0.Name`.
  return (name) => declared.get(name.replace(/^\w+\/(?=\w+(\/\w+)?\.)(?!\d)|\/\w+/g, '')) ?? main;
}

/** Builds the programs, or with none everything. Returns the files of those that do not compile as failed. */
async function build(
  invocation: Invocation,
  start: Start,
  words: string[],
  programs: Program[],
  isWhole: boolean,
) {
  const make = async (some: Program[]) =>
    (
      await start([...words, ...(some.length > 0 ? ['--target', ...some.map(({ name }) => name)] : [])], {
        purpose: 'build',
      })
    ).run;
  const run = await make(isWhole ? [] : programs);
  const broken = new Map<Program, Reported[]>();
  for (const program of run.ending === 'failed' ? programs : []) {
    const own = programs.length === 1 && !isWhole ? run : await make([program]);
    if (own.ending === 'passed') continue;
    if (own.ending !== 'failed') return { run: own, broken };
    const message = own.output.slice(Math.max(0, own.output.search(/^.*\berror\b/m)));
    const files = testFilesIn(invocation, program).filter(
      (file) => chosenPaths(invocation)?.includes(file) ?? true,
    );
    broken.set(
      program,
      files.map((file) => ({ path: file, status: 'failed', message })),
    );
  }
  return { run, broken };
}

/** Configures and builds in a folder that lasts as long as the worktree, so that only what changed is compiled again. */
export const ctest: SteppedRunner = {
  language: 'cpp',
  compiles: true,
  async run(invocation, start): Promise<RunnerResult> {
    const { root, suite, dry } = invocation;
    const place = `${SCRATCH}/cmake/${suite.folder.replaceAll('/', '-') || 'top'}`;
    const [folder, absolute] = [relativeTo(suite.folder, place), path.join(root, place)];
    await askForTargets(absolute);
    const configured = await start([...(suite.configure ?? ['cmake']), '-S', '.', '-B', folder], {
      purpose: 'build',
    });
    if (configured.run.ending !== 'passed') return configured;

    const { programs: all, configuration } = await programsIn(invocation, absolute);
    const chosen = chosenPaths(invocation);
    const programs = all.filter((one) =>
      chosen ? one.sources.some((file) => chosen.includes(file)) : testFilesIn(invocation, one).length > 0,
    );
    if (chosen && programs.length === 0) return { run: { ...configured.run, purpose: 'test' }, reported: [] };
    const words = [
      'cmake',
      '--build',
      folder,
      ...(configuration ? ['--config', configuration] : []),
      '--parallel',
      String(os.availableParallelism()),
    ];
    const { run: built, broken } = await build(invocation, start, words, programs, !chosen);
    const failed = [...broken.values()].flat();
    if (dry || (built.ending !== 'passed' && (built.ending !== 'failed' || failed.length === 0)))
      return { run: built };

    const base = [...suite.words, '--test-dir', folder, ...(configuration ? ['-C', configuration] : [])];
    const { printed } = await start([...base, '--show-only=json-v1'], { display: () => '' });
    const listed = Listing.safeParse(parseJson(printed)).data?.tests ?? [];
    const programOf = listed.map(({ command }) =>
      all.find(({ file }) => command.some((word) => path.resolve(word) === file)),
    );
    // A program that did not compile may still be there from another commit.
    const numbers = [...programOf.entries()].flatMap(([at, program]) =>
      (
        program
          ? !broken.has(program) && (!chosen || programs.includes(program))
          : !chosen && broken.size === 0
      )
        ? at + 1
        : [],
    );
    const before = { run: { ...built, purpose: 'test' as const }, reported: failed };
    if (numbers.length === 0) return before;

    const some = numbers.length < listed.length ? ['-I', `0,0,0,${numbers.join()}`] : [];
    const shown = chosen ? lineOf(['ctest', ...some]) : suite.command;
    const tested = await start([...base, '--verbose', ...some], { shown });
    const locators = new Map(
      await Promise.all(programs.map(async (one) => [one, await locator(invocation, one)] as const)),
    );
    const reported = readCtest(tested.printed).map(({ number, ...result }): Reported => {
      const program = programOf[number - 1];
      return { ...result, path: program && (locators.get(program)?.(result.name) ?? program.sources[0]) };
    });
    return merged([{ run: tested.run, reported }, ...(failed.length > 0 ? [before] : [])]);
  },
};

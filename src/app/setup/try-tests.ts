import { isDeepStrictEqual } from 'node:util';
import { configIn, type Config } from '../../checks/config';
import { detectChecks } from '../../checks/detect';
import { Prover } from '../../checks/prover';
import { withScratch, type ScratchRepository } from '../../checks/scratch';
import { commandsOf } from '../../checks/suites';
import { isAuxiliaryFolder } from '../../checks/tree';
import type { CheckSet } from '../../domain/proof/checks';
import { badInput } from '../../domain/problem';
import { resolveCommit } from '../../git/repository';
import type { ChangeToProve } from '../prove/prove-change';
import type { Project } from '../project';
import { guessesFor, testKeyOf } from './config-guesses';
import type { Finding } from './finding';
import { findingsOf, lacking, works, type Sample } from './sample-findings';

export type TryTestsRequest = Pick<ChangeToProve, 'signal' | 'onActivity' | 'askPermission'>;

export interface TriedTests {
  findings: Finding[];
  /** Keys that .fixwright.json lacks, and with which the tests were seen to work. */
  keys?: Config | undefined;
  needsPermission: boolean;
}

const warning = (message: string): Finding[] => [{ topic: 'tests', status: 'warning', message }];

/** Examples and documentation are tried only where there is nothing else. */
function testsOf(checks: CheckSet): CheckSet {
  const tests = checks.suites.filter(({ kind }) => kind === 'test');
  const own = tests.filter(({ folder }) => !isAuxiliaryFolder(folder));
  return { ...checks, suites: own.length > 0 ? own : tests };
}

async function tryIn(
  project: Project,
  scratch: ScratchRepository,
  commit: string,
  request: TryTestsRequest,
): Promise<TriedTests> {
  const { repository, stateFolder, store, host } = project;
  const where = { checkout: repository.root, repository: scratch.folder };
  const detect = (keys: Config) => detectChecks(where.checkout, commit, { repository: scratch.folder, keys });
  const allowed = new Set<string>();

  /** Nothing without permission. */
  const sample = async (all: CheckSet): Promise<Sample | undefined> => {
    const checks = testsOf(all);
    const commands = commandsOf(checks, checks.suites).filter(
      (one) => !allowed.has(one) && !store.runs.isAllowed(one),
    );
    const permission = commands.length > 0 ? await request.askPermission(commands) : 'once';
    if (permission === 'no') return undefined;
    if (permission === 'always') store.runs.allow(commands);
    for (const command of commands) allowed.add(command);
    const { files, commands: whole } = await new Prover({
      ...where,
      checks,
      worktree: scratch,
      stateFolder,
      signal: request.signal,
      onActivity: request.onActivity,
      onRun: ({ command, ending, output }) => host.log(`${command}: ${ending}\n${output}`),
    }).trySuites(commit);
    return [...files, ...whole];
  };

  let checks = await detect({});
  if (testsOf(checks).suites.length === 0) return { findings: [], needsPermission: false };
  const first = await sample(checks);
  if (!first)
    return {
      findings: warning('The tests were not tried: that needs permission to run their commands.'),
      needsPermission: true,
    };

  const present = await configIn(where.checkout);
  let best = { keys: {} as Config, entries: first };
  for (const guess of lacking(first).length > 0
    ? await guessesFor(where, commit, checks, present, lacking(first))
    : []) {
    const tried = await detect(guess);
    const entries = await sample(tried);
    if (!entries || !works(entries)) continue;
    [best, checks] = [{ keys: guess, entries }, tried];
    break;
  }

  if (!works(best.entries)) return { findings: findingsOf(first, {}), needsPermission: false };
  // The commands are written down only if they then run just as they were tried.
  const named = { ...best.keys, ...(present.test ? {} : testKeyOf(checks)) };
  const runOf = ({ suites, builds }: CheckSet) => [
    builds,
    suites.map((suite) => ({ ...suite, scripts: [] })),
  ];
  const keys = isDeepStrictEqual(runOf(await detect(named)), runOf(checks)) ? named : best.keys;
  return {
    findings: findingsOf(best.entries, best.keys),
    keys: Object.keys(keys).length > 0 ? keys : undefined,
    needsPermission: false,
  };
}

/** Runs a sample of the tests as a job would, with no model. Nothing is written to the checkout. */
export async function tryTests(project: Project, request: TryTestsRequest): Promise<TriedTests> {
  const { repository, stateFolder, host } = project;
  const head = await resolveCommit(repository.root, 'HEAD');
  if (!head) throw badInput(`${repository.name} has no commit yet. Make a first one.`);
  const onWaiting = () => request.onActivity('Waiting for another proof of this checkout');
  return withScratch(repository, { stateFolder, signal: request.signal, onWaiting }, async (scratch) => {
    const commit = host.settings().base === 'working-tree' ? (await scratch.snapshot(head)).commit : head;
    return tryIn(project, scratch, commit, request);
  });
}

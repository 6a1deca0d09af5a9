import type { Suite } from '../../domain/proof/checks';
import type { Ledger } from '../../domain/proof/ledger';
import type { Proof, Reproduction } from '../../domain/proof/proof';
import { notMeasured } from '../../domain/proof/strength';
import { blocksVerdict, verdictOf } from '../../domain/proof/verdict';
import { listTree } from '../../git/trees';
import { isJavascript } from '../build/detect-builds';
import { compiles, type Runs } from '../runs';
import { measureStrength } from '../strength/measure';
import { affectedSuites } from '../suites';
import { NotReady } from '../worktree/commands';
import { comparisonOf, type Comparison } from './comparison';
import { confirm } from './confirm';
import type { Failure } from './findings';
import { changesWhatRuns, findLostTests } from './lost-tests';
import { lostExport } from './lost-exports';
import { runOldTests } from './old-tests';
import { requireOwnTestsToPass, ownReproduction, runOwnTests } from './own-tests';
import { runReproduction, type ReproducedTests } from './reproduction';
import { certainSpecialCases } from './special-cases';
import { runStaticChecks } from './static-checks';
import { runSuites } from './suite-runs';
import { notReady } from './unloaded';

export interface ProofRequest {
  base: string;
  head: string;
  reproduction?: Reproduction | undefined;
  /** Why the test that was written for the issue could not be run on the base. */
  unrunnable?: string | undefined;
  /** The change's own new and changed tests are a reproduction too. */
  ownTests?: boolean;
  /** From the symbol graph, best first. */
  relatedTests: string[];
  fullSuite: boolean;
  /** Whether to measure its strength too, and for how long if not the usual time. */
  strength?: boolean | { milliseconds: number } | undefined;
}

export interface Proved {
  proof: Proof;
  /** For the coder; empty unless the result is `failed`, or the change special-cases its test. */
  failures: Failure[];
  /** For the tester, if it is the reproduction that breaks another test. */
  reproductionBreaks: string | undefined;
}

const NOT_VERIFIED = 'The change must be verified first.';
const FIX_IN_GENERAL = 'Remove that, and fix the general case.';

/** When, in milliseconds of checks, each part ends, so that a verdict comes within three minutes. */
const DEADLINES = { tests: 105_000, staticChecks: 150_000 };

/** Returns the tests that fail on the base and pass with the change. */
async function runChecks(
  comparison: Comparison,
  request: ProofRequest,
  suites: Suite[],
): Promise<ReproducedTests[]> {
  const { runs, findings, base, reproduction } = comparison;
  const tests = suites.filter(({ kind }) => kind === 'test');
  await runs.worktree.moveTo(comparison.head);
  // Against old output, a failure is no more the change's than a pass is.
  const outdated = await runs.worktree.outdatedOutput(comparison.changed);
  if (outdated) throw new NotReady(outdated);

  const shown: ReproducedTests[] = reproduction ? await runReproduction(comparison, reproduction) : [];
  const own = request.ownTests && !findings.hasFailed ? await runOwnTests(comparison, tests) : undefined;
  const findOwn = async () => {
    if (own && !findings.hasFailed) shown.push(...(await ownReproduction(comparison, own)));
  };
  // Each move between the base and the change compiles again, so then the base waits until the end.
  const baseWaits = own?.runs.some(({ selection }) => compiles(selection)) ?? false;
  if (!baseWaits) await findOwn();

  // The reproduction must run again, and where tests may vanish, all of them must.
  const reserve = runs.spent * (baseWaits ? 2 : 1);
  const start = reproduction?.commit ?? base;
  const typeChecks = suites.filter((suite) => suite.kind === 'typecheck' && isJavascript(suite));
  const lost = typeChecks.length > 0 ? await lostExport(comparison) : undefined;
  const early = lost ? typeChecks : [];
  await runStaticChecks(comparison, early, start, Infinity, lost);
  const share = (await changesWhatRuns(comparison)) ? 0.55 : 1;
  const deadline = runs.spent + Math.max(DEADLINES.tests - runs.spent - reserve / 2, 30_000) * share;
  await runSuites(comparison, tests, request.relatedTests, deadline);
  const staticChecks = suites.filter((suite) => suite.kind !== 'test' && !early.includes(suite));
  const staticDeadline = deadline + DEADLINES.staticChecks - DEADLINES.tests;
  await runStaticChecks(comparison, staticChecks, start, staticDeadline);
  if (findings.hasFailed) return shown;

  await runOldTests(comparison, tests);
  if (baseWaits) await findOwn();
  if (shown.length > 0) await confirm(comparison, await comparison.change(), shown);
  else if (own) requireOwnTestsToPass(comparison, own);
  await findLostTests(comparison);
  return shown;
}

/** Mutants say something only where the tests pass, and have run on the change's own code. */
async function strengthOf(
  comparison: Comparison,
  request: ProofRequest,
  ledger: Ledger,
  shown: ReproducedTests[],
) {
  const { strength, relatedTests: related } = request;
  const { result } = verdictOf({ ...ledger, testChanges: [] });
  const isUnverified = result === 'unverified';
  if (result === 'failed') return notMeasured('The tests must pass first.');
  if (isUnverified && (shown.length === 0 || [...ledger.files, ...ledger.commands].some(blocksVerdict)))
    return notMeasured(NOT_VERIFIED);
  const milliseconds = typeof strength === 'object' ? strength.milliseconds : undefined;
  const change = await comparison.change();
  const measured = await measureStrength(comparison, { change, shown, related }, milliseconds);
  // A flaky test would seem to catch every mutant.
  return isUnverified && measured.strength?.level !== 'weak' ? notMeasured(NOT_VERIFIED) : measured;
}

/** The cheapest and most informative runs come first, and the first failure ends the proof. */
export async function prove(runs: Runs, request: ProofRequest): Promise<Proved> {
  const { base, head, reproduction, unrunnable } = request;
  const { repository, checks } = runs.options;
  const comparison = await comparisonOf(runs, base, head, reproduction);
  const { findings, changed } = comparison;
  const suites = affectedSuites(checks, [...changed, ...(reproduction?.paths ?? [])]);
  if (unrunnable) findings.unconfirm(unrunnable);
  let shown: ReproducedTests[] = [];
  try {
    if (suites.length > 0) shown = await runChecks(comparison, request, suites);
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    findings.markUnverified(
      findings.command({ command: 'set-up', folder: '' }),
      'worktree',
      notReady(error.message),
    );
  }

  const entries = await listTree(repository, head);
  const ledger = findings.ledger((path) => entries.get(path)?.id);
  const verdict = verdictOf(ledger);
  const reviewed = ledger.testChanges.flatMap(({ paths }) => paths);
  const weakenings = [...findings.weakenings].flatMap(([path, notes]) =>
    reviewed.includes(path) ? [] : notes,
  );
  const proof: Proof = {
    ...verdict,
    tree: (await runs.tree(head)).hash,
    ledger,
    ...findings.summary(),
    caveats: [...weakenings, ...findings.caveats].filter((caveat) => caveat !== verdict.reason),
    runs: runs.record.map(({ run: { id, purpose, command, folder, ending, milliseconds }, on }) => ({
      id,
      purpose,
      command,
      folder,
      ending,
      milliseconds,
      on,
    })),
  };
  const special =
    shown.length > 0 && !findings.hasFailed ? certainSpecialCases(await comparison.change()) : [];
  const failures = special.map(({ path, line, reason }) => ({
    path,
    line,
    text: `${reason} ${FIX_IN_GENERAL}`,
  }));
  return {
    proof: { ...proof, ...(request.strength && (await strengthOf(comparison, request, ledger, shown))) },
    failures: [...findings.failures, ...failures],
    reproductionBreaks: findings.reproductionBreaks,
  };
}

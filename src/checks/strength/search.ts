// Which mutant runs against which tests, and in what order.
import type { TextEdit } from '../syntax/types';
import type { MutantRuns } from './mutant-runs';
import type { MutantState, Tally, TrackedMutant } from './tally';

/** The wider tests run once for coverage and once or twice for what the change's own have missed. */
const WIDER_RUNS = 3;
const MAX_RESERVED = 25_000;

export interface MutantSearch {
  own: MutantRuns;
  wider: MutantRuns | undefined;
  /** There are no other tests than these. */
  areAll: boolean;
  deadline: number;
}

const overlap = (a: TextEdit, b: TextEdit) => a.start <= b.end && b.start <= a.end;

/** As many of them as can be made at once. */
function together(mutants: TrackedMutant[]): TrackedMutant[] {
  const chosen: TrackedMutant[] = [];
  const clash = (one: TrackedMutant, other: TrackedMutant) =>
    one.path === other.path &&
    // Two in one statement could cancel out.
    (one.line === other.line ||
      (one.statement !== undefined && one.statement === other.statement) ||
      one.edits.some((a) => other.edits.some((b) => overlap(a, b))));
  for (const mutant of mutants) if (!chosen.some((other) => clash(mutant, other))) chosen.push(mutant);
  return chosen;
}

async function tryAlone(
  tally: Tally,
  tests: MutantRuns,
  mutant: TrackedMutant,
  ifMissed: MutantState,
): Promise<void> {
  const { kind } = await tests.resultOf([mutant]);
  if (kind !== 'unknown') tally.record(mutant, kind === 'missed' ? ifMissed : kind);
}

async function tryOwnTests(tally: Tally, { own, wider, areAll, deadline }: MutantSearch): Promise<void> {
  const ifMissed = !wider && areAll ? 'survived' : 'missed';
  const reserved = Math.min(MAX_RESERVED, WIDER_RUNS * (wider?.tests.milliseconds ?? 0));
  const mustMoveOn = () => deadline - Date.now() < reserved && tally.gaps.length > 0;
  const tried = new Set<TrackedMutant>();
  /** Without coverage, only a trap tells code that never runs from code that is not checked. */
  const tryTraps = async (around: (first: number, last: number, path: string) => boolean) => {
    for (;;) {
      const next = tally.unrun.find(
        (one) =>
          !tally.isUnreached(one) &&
          !tried.has(one.trap) &&
          around(one.trap.line, one.statements.at(-1)?.lastLine ?? 0, one.path),
      );
      if (!next || mustMoveOn()) return;
      tried.add(next.trap);
      await tryAlone(tally, own, next.trap, ifMissed);
    }
  };

  tally.cover(await own.linesRun());
  for (const mutant of tally.mutants) {
    if (mustMoveOn()) return;
    if (tally.isRedundant(mutant)) continue;
    await tryAlone(tally, own, mutant, ifMissed);
    const { line, path, state } = mutant;
    if (state === ifMissed)
      await tryTraps((first, last, file) => file === path && first <= line && line <= last);
  }
  await tryTraps(() => true);
}

/** Most of what is left is missed again, which one run with all of it shows. */
async function tryAllAtOnce(tally: Tally, tests: MutantRuns, group: TrackedMutant[]): Promise<void> {
  const result = await tests.resultOf(group);
  const [only, more] = group;
  if (result.kind === 'unknown') return;
  if (result.kind === 'missed') for (const mutant of group) tally.record(mutant, 'survived');
  else if (only && !more) tally.record(only, result.kind);
  else {
    const catchers = result.kind === 'caught' ? tests.cutDownTo(result) : tests;
    const rest: TrackedMutant[] = [];
    for (const mutant of catchers === tests ? [] : group) {
      const { kind } = await catchers.resultOf([mutant]);
      if (kind === 'caught' || kind === 'uncompiled') tally.record(mutant, kind);
      else rest.push(mutant);
    }
    const left = catchers === tests ? group : rest;
    const half = Math.ceil(left.length / 2);
    const parts = left.length < group.length ? [left] : [left.slice(0, half), left.slice(half)];
    for (const part of parts) if (part.length > 0) await tryAllAtOnce(tally, tests, part);
  }
}

/** Gives what the change's own tests have left open to the others. Coverage misses some code, so a trap confirms it. */
async function tryWiderTests(tally: Tally, tests: MutantRuns): Promise<void> {
  const tried = new Set<TrackedMutant>();
  const isOpen = (one: TrackedMutant) =>
    !tried.has(one) && (one.state === 'missed' || one.state === 'untried');
  for (;;) {
    const { isRedundant } = tally;
    const traps = tally.unrun.map(({ trap }) => trap).filter(isOpen);
    const open = tally.mutants.filter((one) => isOpen(one) && !isRedundant(one));
    const missed = open.filter(({ state }) => state === 'missed');
    const group = traps.length + missed.length > 0 ? together([...traps, ...missed]) : open.slice(0, 1);
    if (group.length === 0) return;
    for (const one of group) tried.add(one);
    await tryAllAtOnce(tally, tests, group);
  }
}

/** Records the results of the mutants in `tally`, until all are tried or a run is cut off. */
export async function tryMutants(tally: Tally, search: MutantSearch): Promise<void> {
  const { own, wider, areAll } = search;
  await tryOwnTests(tally, search);
  if (wider && tally.unrun.length > 0) tally.cover(await wider.linesRun());
  if (wider ?? areAll) await tryWiderTests(tally, wider ?? own);
}

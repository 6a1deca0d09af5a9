import type { FileCoverage, Gap } from '../../domain/proof/strength';
import type { LinesRun } from '../coverage/read';
import type { ChangedCode, Statement } from '../syntax/types';
import type { FileMutant } from './mutant-runs';

/** Multiples of it spread evenly, so that whatever part of a long change fits the time is a fair sample. */
const GOLDEN_RATIO = 0.618033988749895;

/** `missed` is by the change's own tests only, and `survived` by all that were chosen. */
export type MutantState = 'untried' | 'caught' | 'missed' | 'survived' | 'uncompiled';

export interface TrackedMutant extends FileMutant {
  /** Absent for one that undoes a hunk. */
  statement?: Statement | undefined;
  state: MutantState;
}

/** The changed statements of one block that no test is known to run. Its trap is at the first. */
export interface UncoveredBlock {
  path: string;
  statements: Statement[];
  trap: TrackedMutant;
}

const encloses = (outer: Statement, inner: Statement) =>
  outer !== inner && outer.start <= inner.start && outer.end >= inner.end;

function plan(code: ChangedCode[]): TrackedMutant[] {
  const hunks = code.flatMap(({ path, reverts }) => reverts.map((one) => ({ ...one, path })));
  const lists: Omit<TrackedMutant, 'state'>[][] = code.flatMap(({ path, statements }) =>
    statements.map((statement) => statement.mutants.map((one) => ({ ...one, path, statement }))),
  );
  const informative = hunks.filter(({ isInformative }) => isInformative);
  const hasOwn = lists.some((list) => list.length > 0);
  // Undoing the only hunk gives the base, on which the proof has run the tests already.
  const undone = hasOwn
    ? hunks.length > 1
      ? informative
      : []
    : informative.length > 0
      ? informative
      : hunks;
  lists.push(...undone.map((one) => [one]));
  return lists
    .flatMap((list, at) => list.map((mutant, rank) => ({ mutant, order: rank + ((at * GOLDEN_RATIO) % 1) })))
    .sort((a, b) => a.order - b.order)
    .map(({ mutant }) => ({ ...mutant, state: 'untried' }));
}

/** What is known so far of each changed statement and each mutant. */
export class Tally {
  /** In the order in which they are tried. */
  readonly mutants: TrackedMutant[];
  private readonly ran = new Set<Statement>();
  private readonly traps = new Map<Statement, TrackedMutant>();
  /** The files of which coverage has shown any line. */
  private readonly covered = new Set<string>();
  private readonly outers = new Map<Statement, Statement | undefined>();
  private readonly stretches = new Map<Statement, Statement[]>();

  constructor(private readonly code: ChangedCode[]) {
    this.mutants = plan(code);
    for (const { path, statements } of code) {
      const open: Statement[] = [];
      const stretches = new Map<number, Statement[]>();
      for (const statement of statements) {
        while (open.length > 0 && !encloses(open.at(-1) ?? statement, statement)) open.pop();
        this.outers.set(statement, open.at(-1));
        open.push(statement);
        const stretch = stretches.get(statement.stretch) ?? [];
        stretches.set(statement.stretch, stretch);
        this.stretches.set(statement, stretch);
        stretch.push(statement);
        const { trap: edits, firstLine: line } = statement;
        if (edits) this.traps.set(statement, { path, edits, line, what: '', statement, state: 'untried' });
      }
    }
  }

  cover(lines: LinesRun): void {
    for (const { path, statements } of this.code) {
      const own = lines.get(path);
      if (!own) continue;
      this.covered.add(path);
      for (const statement of statements)
        for (let line = statement.firstLine; line <= statement.lastLine && !this.ran.has(statement); line++)
          if (own.has(line)) this.noteRun(statement);
    }
  }

  /** A mutant that is caught shows that its statement runs. */
  record(mutant: TrackedMutant, state: MutantState): void {
    mutant.state = state;
    if (state === 'caught' && mutant.statement) this.noteRun(mutant.statement);
  }

  hasRun = (statement: Statement | undefined) => !statement?.trap || this.ran.has(statement);

  /** The blocks that no test is known to enter, or to run to their end, without those inside them. */
  get unrun(): UncoveredBlock[] {
    return this.code.flatMap(({ path, statements }) => {
      const blocks = new Map<number, UncoveredBlock>();
      for (const statement of statements.filter(
        (one) => !this.hasRun(one) && this.hasRun(this.outers.get(one)),
      )) {
        const trap = this.traps.get(statement);
        if (trap && !blocks.has(statement.block)) blocks.set(statement.block, { path, statements: [], trap });
        blocks.get(statement.block)?.statements.push(statement);
      }
      return [...blocks.values()];
    });
  }

  /** Whether coverage or a trap has shown that the tests so far do not get there. */
  isUnreached = ({ path, trap }: UncoveredBlock) =>
    this.covered.has(path) || trap.state === 'missed' || trap.state === 'survived';

  /** Identifies the mutants that could add nothing: no test runs their statement, or some code in it. */
  get isRedundant(): (mutant: TrackedMutant) => boolean {
    const unreached = this.unrun.filter(this.isUnreached);
    const within = new Set(unreached.flatMap(({ statements }) => statements));
    const around = new Set([...within].map((one) => this.outers.get(one)));
    const isWithin = (one: Statement | undefined): boolean =>
      one !== undefined && (within.has(one) || isWithin(this.outers.get(one)));
    const spans = ({ path, line }: TrackedMutant) =>
      unreached.some(
        (one) =>
          one.path === path && one.statements.some((at) => at.firstLine <= line && line <= at.lastLine),
      );
    return (mutant) =>
      mutant.statement ? isWithin(mutant.statement) || around.has(mutant.statement) : spans(mutant);
  }

  get gaps(): Gap[] {
    const { isRedundant } = this;
    const unreached = this.unrun.filter(this.isUnreached).map(({ path, statements, trap }): Gap => {
      const [line, last] = [trap.line, statements.at(-1)?.lastLine ?? trap.line];
      const what = last > line ? `lines ${line} to ${last}` : 'this line';
      const who = trap.state === 'survived' ? 'No test runs' : 'The change’s own tests do not run';
      return { path, line, reason: `${who} ${what}.` };
    });
    const isUncaught = ({ state }: TrackedMutant) => state === 'missed' || state === 'survived';
    const named = new Set(
      this.mutants
        .filter((one) => one.statement && isUncaught(one))
        .map(({ path, line }) => `${path}:${line}`),
    );
    const uncaught = this.mutants.flatMap((mutant): Gap[] => {
      const { path, line, what, state } = mutant;
      if (!isUncaught(mutant) || isRedundant(mutant)) return [];
      // Any other gap at its line says more than that an edit can be undone.
      if (!mutant.statement && named.has(`${path}:${line}`)) return [];
      const who = state === 'survived' ? 'No test fails' : 'The change’s own tests still pass';
      return [{ path, line, reason: `${who} if ${what}.` }];
    });
    return [...unreached, ...uncaught].sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  }

  get coverage(): (FileCoverage & { changed: number })[] {
    const unreached = new Set(this.unrun.filter(this.isUnreached).flatMap(({ statements }) => statements));
    const isUnreached = (one: Statement | undefined): boolean =>
      one !== undefined && (unreached.has(one) || isUnreached(this.outers.get(one)));
    return this.code.flatMap(({ path, statements }) => {
      const linesOf = (chosen: (one: Statement) => boolean) =>
        new Set(statements.filter((one) => one.trap && chosen(one)).flatMap(({ lines }) => lines));
      const [all, notRun] = [linesOf(() => true), linesOf(isUnreached)];
      const run = [...linesOf((one) => this.ran.has(one))].filter((line) => !notRun.has(line));
      const sorted = (lines: Iterable<number>) => [...lines].sort((a, b) => a - b);
      return all.size > 0 ? { path, changed: all.size, run: sorted(run), notRun: sorted(notRun) } : [];
    });
  }

  private noteRun(statement: Statement | undefined): void {
    if (!statement || this.ran.has(statement)) return;
    for (const one of this.stretches.get(statement) ?? []) this.ran.add(one);
    this.noteRun(this.outers.get(statement));
  }
}

import type { LinesRun } from '../../checks/coverage/read';
import type { Prover } from '../../checks/prover';
import { roleOf } from '../../codebase/rank/roles';
import type { SearchResult } from '../../domain/codebase';
import type { Place } from '../../domain/place';
import type { PlannedFile } from '../../domain/job/plan';

import { listed } from '../../domain/text';
import { type ReproduceResult } from './brief';
import { computed } from '../testing/risks';
import { Sources, type SourceFile } from '../prompts/sources';
import { required, type ModelFreeContext } from '../stage';

export const SEARCHED_FILES = 100;
const MOST = { filesOpened: 40, files: 5, functionsOfAFile: 4 };

type Executed = (Place & { name: string })[];

/** A function's first line also runs when its file is merely loaded. */
function functionsRun({ path, definitions }: SourceFile, lines: Set<number> = new Set()): Executed {
  const ran = [...lines];
  return definitions
    .filter(({ kind, start, end }) => kind === 'function' && ran.some((line) => line > start && line <= end))
    .map(({ qualifiedName, start, end }) => ({ path, name: qualifiedName, start, end }));
}

/** The functions that ran, in the order in which the search ranks their files and their lines. */
export async function rankExecuted(
  sources: Sources,
  lines: LinesRun,
  { files, context }: Pick<SearchResult, 'files' | 'context'>,
): Promise<Executed> {
  const ordered = new Set([...files.map(({ path }) => path), ...lines.keys()]);
  const paths = [...ordered].filter((path) => lines.has(path) && roleOf(path) === 'source');
  const rankOf = ({ path, start, end }: Executed[number]) => {
    const at = context.findIndex((place) => place.path === path && place.start <= end && place.end >= start);
    return at < 0 ? context.length : at;
  };
  const found: Executed[] = [];
  for (const path of paths.slice(0, MOST.filesOpened)) {
    const file = await sources.open(path);
    const own = file ? functionsRun(file, lines.get(path)).sort((a, b) => rankOf(a) - rankOf(b)) : [];
    if (own.length > 0 && found.push(own.slice(0, MOST.functionsOfAFile)) === MOST.files) break;
  }
  return found.flat();
}

async function runsAny(
  sources: Sources,
  lines: LinesRun,
  { path, functions }: PlannedFile,
): Promise<boolean> {
  const file = await sources.open(path);
  const named = functions.filter(({ start }) => start !== undefined);
  const run = file ? functionsRun(file, lines.get(path)) : [];
  // What is planned may be a constant, which no function contains.
  if (named.length === 0)
    return lines.has(path) || !file?.definitions.some(({ kind }) => kind === 'function');
  return run.some((one) => named.some(({ start = 0, end = start }) => one.start <= end && one.end >= start));
}

/** Warns, in the result of a step that has found a reproduction, if that runs none of what the plan changes. */
export async function warnIfOutsidePlan(
  context: ModelFreeContext,
  prover: Prover,
  planned: PlannedFile[],
  result: ReproduceResult,
): Promise<ReproduceResult> {
  const { job, codebase, notice } = context;
  const { reproduction } = result.work;
  if (!job.measuresStrength || !reproduction?.tests.length) return result;
  const lines = await prover.linesExecuted(
    reproduction,
    planned.map(({ path }) => path),
  );
  if (lines.size === 0) return result;
  const sources = await Sources.at(context, job.base.commit);
  const changed = planned.filter(({ action, path }) => action === 'change' && roleOf(path) === 'source');
  const reached = await Promise.all(changed.map((file) => runsAny(sources, lines, file)));
  if (changed.length === 0 || reached.includes(true)) return result;

  const { plan, pinned, dropped } = job.work;
  const { text } = required(job.work, 'intake');
  const request = { text, hints: job.hints, pinned, dropped, top: SEARCHED_FILES, commit: sources.commit };
  const executed = await rankExecuted(sources, lines, await codebase.search(request));
  if (executed.length === 0) return result;
  const names = listed(executed.map(({ name, path }) => `${name} in ${path}`));
  const warning = `The failing test runs none of the code that the plan changes. It runs ${names}.`;
  notice(warning);
  const risks = [computed('high', warning, executed), ...(plan?.risks ?? [])];
  return { ...result, work: { ...result.work, ...(plan && { plan: { ...plan, risks } }) } };
}

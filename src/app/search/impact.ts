import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parsePatch } from 'diff';
import type { Codebase } from '../../codebase/codebase';
import type { Dependents } from '../../domain/codebase';
import { cleanPath } from '../../domain/paths';
import { badInput } from '../../domain/problem';
import { resolveRange } from '../../git/range';
import { git } from '../../git/run';
import { isTest, testsReaching } from '../../stages/testing/related-tests';
import type { Project } from '../project';

const MOST_SUBJECTS = 40;

/** A symbol, with its file if several have one of that name; a file; a patch; or what has changed since a revision. */
export interface ImpactRequest {
  symbol?: string | undefined;
  path?: string | undefined;
  diff?: string | undefined;
  base?: string | undefined;
}

/** A definition, or without a name, a whole file. */
interface Subject {
  path: string;
  name?: string;
}

export interface Impact extends Subject, Dependents {
  tests: string[];
}

/** The innermost definitions that a patch touches, in the files as they are now. */
async function touchedBy(codebase: Codebase, patch: string): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const { oldFileName, newFileName, hunks } of parsePatch(patch)) {
    const name = newFileName === '/dev/null' ? oldFileName : newFileName;
    const path = name && cleanPath(name.replace(/^[ab]\//, ''));
    if (!path) continue;
    const definitions = (await codebase.definitions({ path })).reverse();
    const lines = hunks.flatMap(({ newStart, lines: rows }) => {
      let line = newStart;
      return rows.flatMap((row) =>
        row.startsWith('+') ? line++ : row.startsWith('-') ? line : (line++, []),
      );
    });
    const names = lines.map(
      (line) => definitions.find(({ start, end }) => start <= line && line <= end)?.qualifiedName,
    );
    subjects.push(...[...new Set(names)].map((one) => (one ? { path, name: one } : { path })));
  }
  return subjects;
}

async function subjectsOf({ codebase, repository }: Project, request: ImpactRequest): Promise<Subject[]> {
  const { symbol, diff, base = 'HEAD' } = request;
  const path = request.path === undefined ? undefined : cleanPath(request.path);
  if (request.path !== undefined && !path)
    throw badInput(
      `"${request.path}" is not a path inside the repository. Give it relative to the top folder.`,
    );
  if (path && !(await stat(join(repository.root, path)).catch(() => undefined))?.isFile())
    throw badInput(`${path} is not a file. Check its spelling, or use locate.`);
  if (symbol !== undefined) {
    const found = await codebase.definitions({
      path,
      name: symbol.replace(/\(.*/, '').replace(/::|#/g, '.'),
    });
    if (found.length === 0)
      throw badInput(
        `No definition named "${symbol}" was found${path ? ` in ${path}` : ''}. Check its spelling, or use locate.`,
      );
    return found.map((one) => ({ path: one.path, name: one.qualifiedName }));
  }
  if (path) return [{ path }];
  const format = [
    '-c',
    'core.quotePath=false',
    'diff-index',
    '-p',
    '--unified=0',
    '--no-color',
    '--no-ext-diff',
  ];
  const patch =
    diff ?? (await git(repository.root, [...format, (await resolveRange(repository.root, base)).base]));
  const subjects = await touchedBy(codebase, patch);
  if (subjects.length > 0) return subjects;
  throw badInput(
    diff === undefined
      ? `No tracked file has changed since "${base}". Name a symbol, or the commit before the change as base.`
      : 'That diff changes no file. Give a unified diff, as "git diff" prints it.',
  );
}

/** What depends on some code, as far as the symbol graph shows. `total` counts the subjects before they were cut. */
export async function findImpact(
  project: Project,
  request: ImpactRequest,
): Promise<{ impacts: Impact[]; total: number }> {
  const { codebase } = project;
  await codebase.update();
  const all = await subjectsOf(project, request);
  const subjects = [...all.filter(({ path }) => !isTest(path)), ...all.filter(({ path }) => isTest(path))];
  const impacts: Impact[] = [];
  for (const { path, name } of subjects.slice(0, MOST_SUBJECTS)) {
    const dependents = await codebase.dependents(path, name);
    const tests = new Set([
      ...(await testsReaching(codebase, path, name)),
      ...dependents.importers.filter(isTest),
    ]);
    impacts.push({ path, name, ...dependents, tests: [...tests] });
  }
  return { impacts, total: all.length };
}

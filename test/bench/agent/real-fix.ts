import { parsePatch } from 'diff';
import { patchBetween } from '../../../src/git/changes';
import type { StandInRequest } from '../../support/model-server';
import { calls, edit, script, task } from '../../support/script';
import type { Case } from '../locate/cases';

export interface Replacement {
  path: string;
  line: number;
  old: string;
  new: string;
}

/** How these files differ between two commits. */
export async function replacementsIn(
  root: string,
  base: string,
  commit: string,
  paths: string[],
): Promise<Replacement[]> {
  return parsePatch(await patchBetween(root, base, commit, { paths })).flatMap(({ newFileName, hunks }) =>
    hunks.map(({ oldStart, lines }) => {
      const side = (signs: string) =>
        lines.flatMap((line) => (signs.includes(line[0]) ? line.slice(1) : [])).join('\n');
      return { path: newFileName.slice(2), line: oldStart, old: side(' -'), new: side(' +') };
    }),
  );
}

const AROUND = 30;
const textOf = ({ messages }: StandInRequest) => messages.map(({ content }) => content).join('\n');
const turnOf = ({ messages }: StandInRequest) => messages.filter(({ role }) => role === 'assistant').length;

/** Reads the places that it has not been shown, in whichever way the prompt offers. */
function reading(request: StandInRequest, replacements: Replacement[]) {
  const unseen =
    turnOf(request) === 0 ? replacements.filter(({ old }) => !textOf(request).includes(old)) : [];
  const ranges = unseen.map(({ path, line }) => ({
    path,
    start: Math.max(1, line - AROUND),
    end: line + AROUND,
  }));
  if (ranges.length === 0) return undefined;
  if (request.tools.length > 0) return calls(...ranges.map((range) => ['read', range]));
  const requests = ranges.map(({ path, start, end }) => `<lookup>read ${path} ${start}-${end}</lookup>`);
  return textOf(request).includes('<lookup>') ? requests.join('\n') : undefined;
}

function writing(request: StandInRequest, replacements: Replacement[], thenTests: boolean) {
  if (request.tools.length === 0)
    return replacements.map((one) => edit(one.path, one.old, one.new)).join('\n');
  if (/Edited \S+ at line/.test(textOf(request))) return 'Done.';
  const edits = replacements.map(({ path, old, new: text }) => ['edit', { path, old, new: text }]);
  return calls(...edits, ...(thenTests ? [['test']] : []));
}

/** A model that gives the real test and fix, with tools if it is offered them. First the coder reads `moreTurns` times. */
export function realFix(one: Case, fix: Replacement[], test: Replacement[], moreTurns = 0) {
  const [file] = one.files;
  return script(one.files, {
    diagnose: (request) => reading(request, fix) ?? {},
    plan: { tasks: [task('Correct it', Object.fromEntries(one.files.map((path) => [path, []])))] },
    test: (request) => reading(request, test) ?? writing(request, test, false),
    code(request) {
      const start = 1 + turnOf(request) * 10;
      if (turnOf(request) < moreTurns) return calls(['read', { path: file, start, end: start + 2 * AROUND }]);
      return reading(request, fix) ?? writing(request, fix, true);
    },
  });
}

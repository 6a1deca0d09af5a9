import type { Codebase } from '../../codebase/codebase';
import type { Definition } from '../../domain/codebase';
import type { FileChange } from '../../domain/hunks/hunk';
import type { PlannedFile, Risk } from '../../domain/job/plan';
import { isTest } from '../testing/related-tests';
import { computed, computeRisks, withModelRisks } from '../testing/risks';
import { functionsAt, type SourceFile, type Sources } from '../prompts/sources';

const LONGEST_SIGNATURE_LINES = 15;

/** The files of a diff as a plan would name them, with the functions that its hunks really touch. */
export function touchedFiles(before: Sources, changes: FileChange[]): Promise<PlannedFile[]> {
  return Promise.all(
    changes.map(async ({ path, action, hunks }) => {
      const file = await before.open(path);
      const touched = hunks.flatMap(({ offset, removed }) =>
        file ? functionsAt(file, { start: offset + 1, end: offset + removed.length }) : [],
      );
      const functions = [...new Set(touched)].map(({ qualifiedName, start, end }) => ({
        name: qualifiedName,
        start,
        end,
      }));
      return { path, action, functions };
    }),
  );
}

/** From the start of a definition to where its body opens, without blank space. */
function signatureOf(file: SourceFile, { start, end, name }: Definition): string {
  const text = file.lines.slice(start - 1, Math.min(end, start + LONGEST_SIGNATURE_LINES)).join('\n');
  let [position, depth] = [Math.max(0, text.indexOf(name)), 0];
  for (; position < text.length; position++) {
    const character = text.charAt(position);
    if (depth === 0 && (character === '{' || character === '\n' || text.startsWith('=>', position))) break;
    depth += Number('(['.includes(character)) - Number(')]'.includes(character));
  }
  return text.slice(0, position).replace(/\s+|,(?=\s*\))/g, '');
}

function isExported(file: SourceFile, definition: Definition): boolean {
  const signature = signatureOf(file, definition);
  if (file.language === 'go') return /^\p{Lu}/u.test(definition.name);
  if (/^[_#](?!_)/.test(definition.name) || /^(private|static)/.test(signature)) return false;
  const needsKeyword =
    /script|tsx|rust/.test(file.language ?? '') && definition.name === definition.qualifiedName;
  return (
    !needsKeyword ||
    /export|pub/.test(signature) ||
    file.lines.some((line) => /\bexports?\b/.test(line) && line.includes(definition.name))
  );
}

async function changedSignatures(
  before: Sources,
  after: Sources,
  { path, functions }: PlannedFile,
): Promise<Risk[]> {
  const [old, now] = await Promise.all([before.open(path), after.open(path)]);
  if (!old || !now) return [];
  return old.definitions
    .filter(
      (one) =>
        functions.some(({ name, start }) => name === one.qualifiedName && start === one.start) &&
        isExported(old, one),
    )
    .flatMap((one) => {
      const sameNamed = now.definitions.filter(({ qualifiedName }) => qualifiedName === one.qualifiedName);
      if (sameNamed.some((other) => signatureOf(now, other) === signatureOf(old, one))) return [];
      const what = sameNamed.length > 0 ? 'its signature changes' : 'is removed';
      return computed('high', `${one.qualifiedName} is exported, and ${what}.`, [
        { path, start: one.start, end: one.end },
      ]);
    });
}

/** The risks of what was really changed, with the model's own from the plan. */
export async function diffRisks(
  codebase: Codebase,
  before: Sources,
  after: Sources,
  files: PlannedFile[],
  { uncommitted = [], planned = [] }: { uncommitted?: string[]; planned?: Risk[] | undefined } = {},
): Promise<Risk[]> {
  const base = { commit: before.commit, uncommitted };
  const code = files.filter(({ path }) => !isTest(path));
  const signatures = await Promise.all(code.map((file) => changedSignatures(before, after, file)));
  return withModelRisks([...signatures.flat(), ...(await computeRisks(codebase, base, code))], planned);
}

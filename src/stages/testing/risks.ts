import type { Codebase } from '../../codebase/codebase';
import { roleOf } from '../../codebase/rank/roles';
import type { Base } from '../../domain/job/job';
import type { Place } from '../../domain/place';
import type { PlannedFile, Risk } from '../../domain/job/plan';
import { counted } from '../../domain/text';
import { UTF_8 } from '../../git/codec';
import { DECLARE_ENCODING, decodeFile } from '../../git/encoding';
import { readFiles } from '../../git/trees';
import { isTest, testsReaching } from './related-tests';

const SENSITIVE_FILES: [RegExp, string][] = [
  [/(^|\/)(migrations?|migrate)\//i, 'is a database migration'],
  [/(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lock)$/i, 'is a lock file'],
  [/^(\.github\/workflows|\.circleci|\.ci)\/|(^|\/)(\.gitlab-ci\.yml|Jenkinsfile)$/i, 'runs in CI'],
  [
    /(^|[/_.-])(auth|authn|authz|authentication|oauth2?|login|permissions?|crypto|security)([/_.-]|$)/i,
    'looks like security code',
  ],
  [/(^|\/)(generated|dist|vendor)\/|[._](generated|pb|min)\./i, 'looks generated or vendored'],
];
const MANY_DEPENDENTS = 10;
const MAX_PLACES = 20;

export const computed = (level: Risk['level'], text: string, places: Risk['places']): Risk => ({
  level,
  text,
  source: 'computed',
  places: places.slice(0, MAX_PLACES).map(({ path, start, end }) => ({ path, start, end })),
});
const topOf = (path: string) => ({ path, start: 1, end: 1 });

async function reachOf(codebase: Codebase, { path, action, functions }: PlannedFile): Promise<Risk[]> {
  if (action === 'create') return [];
  const levelFor = (count: number) => (count >= MANY_DEPENDENTS ? 'medium' : 'low');
  const risks: Risk[] = [];
  for (const { name, start, end } of action === 'change' ? functions : []) {
    if (start === undefined || end === undefined) continue;
    const { callers } = await codebase.dependents(path, name);
    const risk = computed(
      levelFor(callers.length),
      `${name} has ${counted(callers.length, 'caller')}.`,
      callers,
    );
    if (callers.length > 0) risks.push({ ...risk, subject: { name, path, start, end } });
  }
  const { importers } = await codebase.dependents(path);
  if (importers.length === 0) return risks;
  const level = action === 'delete' ? 'high' : levelFor(importers.length);
  const risk = computed(
    level,
    `${path} is imported by ${counted(importers.length, 'file')}.`,
    importers.map(topOf),
  );
  return [...risks, { ...risk, subject: { name: path, ...topOf(path) } }];
}

async function untestedIn(codebase: Codebase, { path, action, functions }: PlannedFile): Promise<Risk[]> {
  if (action !== 'change' || roleOf(path) !== 'source') return [];
  // A test that imports the file may reach any of it in ways that the graph cannot follow.
  if ((await codebase.dependents(path)).importers.some(isTest)) return [];
  const untested: (Place & { name: string })[] = [];
  for (const { name, start, end } of functions) {
    if (start && end && (await testsReaching(codebase, path, name)).length === 0)
      untested.push({ name, path, start, end });
  }
  const names = untested.map(({ name }) => name).join(', ');
  return names
    ? [computed('medium', `The symbol graph shows no existing test that reaches ${names}.`, untested)]
    : [];
}

async function encodingRisks(root: string, commit: string, files: PlannedFile[]): Promise<Risk[]> {
  const paths = files.filter(({ action }) => action === 'change').map(({ path }) => path);
  const risks: Risk[] = [];
  for (const [path, bytes] of await readFiles(root, commit, paths)) {
    const encoding = (await decodeFile(root, path, bytes))?.encoding;
    if (encoding === UTF_8) continue;
    const text = encoding
      ? `${path} is not UTF-8, and is edited as ${encoding}. If that is wrong, name its encoding in .editorconfig first.`
      : bytes.includes(0)
        ? `${path} is binary, or UTF-16 without a byte order mark, so it cannot be edited. If it is text, convert it to UTF-8 and start again.`
        : `${path} is not UTF-8, so it cannot be edited. ${DECLARE_ENCODING} Then start again.`;
    risks.push(computed('high', text, [topOf(path)]));
  }
  return risks;
}

/** The model only adds to what code has established. The gravest come first. */
export function withModelRisks(facts: Risk[], earlier: Risk[]): Risk[] {
  const severity = ({ level }: Risk) => ['high', 'medium', 'low'].indexOf(level);
  return [...facts, ...earlier.filter(({ source }) => source === 'model')].sort(
    (a, b) => severity(a) - severity(b),
  );
}

/** The risks that code can establish. */
export async function computeRisks(
  codebase: Codebase,
  base: Pick<Base, 'commit' | 'uncommitted'>,
  files: PlannedFile[],
): Promise<Risk[]> {
  const risks = (await Promise.all(files.map((file) => reachOf(codebase, file)))).flat();
  if (risks.length === 0)
    risks.push(computed('low', 'Isolated: the index knows of no code that depends on this.', []));
  for (const file of files) risks.push(...(await untestedIn(codebase, file)));
  risks.push(...(await encodingRisks(codebase.root, base.commit, files)));
  for (const { path, action } of files) {
    const places = action === 'create' ? [] : [topOf(path)];
    for (const [pattern, what] of SENSITIVE_FILES)
      if (pattern.test(path)) risks.push(computed('high', `${path} ${what}.`, places));
    if (action === 'delete') risks.push(computed('medium', `${path} will be deleted.`, places));
    if (base.uncommitted.includes(path))
      risks.push(computed('medium', `You have uncommitted work in ${path}.`, places));
  }
  return [...new Map(risks.map((risk) => [risk.text, risk])).values()];
}

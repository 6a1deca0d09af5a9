import type { Codebase } from '../../codebase/codebase';
import type { Base } from '../../domain/job';
import type { PlannedFile, Risk } from '../../domain/plan';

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
const MOST_PLACES = 20;

const computed = (level: Risk['level'], text: string, places: Risk['places']): Risk => ({
  level,
  text,
  source: 'computed',
  places: places.slice(0, MOST_PLACES).map(({ path, start, end }) => ({ path, start, end })),
});
const topOf = (path: string) => ({ path, start: 1, end: 1 });
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

async function reachOf(codebase: Codebase, { path, action, functions }: PlannedFile): Promise<Risk[]> {
  if (action === 'create') return [];
  const existing = functions.filter(({ start }) => start !== undefined);
  if (action === 'delete' || existing.length === 0) {
    const { importers } = await codebase.dependents(path);
    if (importers.length === 0) return [];
    const level = action === 'delete' ? 'high' : importers.length >= MANY_DEPENDENTS ? 'medium' : 'low';
    return [
      computed(level, `${path} is imported by ${counted(importers.length, 'file')}.`, importers.map(topOf)),
    ];
  }
  const risks: Risk[] = [];
  for (const name of new Set(existing.map((one) => one.name))) {
    const { callers } = await codebase.dependents(path, name);
    if (callers.length === 0) continue;
    const level = callers.length >= MANY_DEPENDENTS ? 'medium' : 'low';
    risks.push(computed(level, `${name} has ${counted(callers.length, 'caller')}.`, callers));
  }
  return risks;
}

/** The risks that code can establish. */
export async function computeRisks(codebase: Codebase, base: Base, files: PlannedFile[]): Promise<Risk[]> {
  const risks = (await Promise.all(files.map((file) => reachOf(codebase, file)))).flat();
  for (const { path, action } of files) {
    const places = action === 'create' ? [] : [topOf(path)];
    for (const [pattern, what] of SENSITIVE_FILES)
      if (pattern.test(path)) risks.push(computed('high', `${path} ${what}.`, places));
    if (action === 'delete') risks.push(computed('medium', `${path} will be deleted.`, places));
    if (base.uncommitted.includes(path))
      risks.push(computed('medium', `You have uncommitted work in ${path}.`, places));
  }
  if (risks.length === 0)
    return [computed('low', 'Isolated: the index knows of no code that depends on this.', [])];
  return [...new Map(risks.map((risk) => [risk.text, risk])).values()];
}

import type { FileChange } from '../../domain/hunks/hunk';
import type { Work } from '../../domain/job/work';
import type { Note } from '../../domain/job/outcome';
import { writablePaths } from '../../domain/proof/outdated';
import { describeGap } from '../../domain/proof/strength';
import { listed, shorten } from '../../domain/text';
import type { Sources } from '../prompts/sources';
import type { ModelFreeContext } from '../stage';

const MAX_NAMES = 5;
const MAX_GAPS = 8;
const KEPT_MESSAGE = 300;

/** Definitions that the change removed while other files still call them. */
export async function brokenCallers(
  { codebase }: ModelFreeContext,
  after: Sources,
  changes: FileChange[],
): Promise<Note[]> {
  const changed = await after.openAll(changes.map(({ path }) => path));
  const stillDefined = new Set(changed.flatMap((file) => file.definitions.map(({ name }) => name)));
  const notes: Note[] = [];
  for (const { path, before } of changes) {
    const { definitions } = await codebase.outline(path, before);
    for (const { name, qualifiedName } of definitions.filter((one) => !stillDefined.has(one.name))) {
      const { callers } = await codebase.dependents(path, qualifiedName);
      const files = await after.openAll(callers.map((caller) => caller.path));
      const users = files.filter((file) => file.lines.some((line) => line.split(/[^\w$]+/).includes(name)));
      if (users.length === 0) continue;
      const text = `${qualifiedName} is gone, but ${users.map((file) => file.path).join(', ')} still uses it.`;
      notes.push({ from: 'reviewer', path, text });
    }
  }
  return notes;
}

/** Only the author decides on a change to a test, so the reviewer must not send one back for being there. */
function testChangeFacts(work: Work): string[] {
  const changes = work.proof?.ledger?.testChanges ?? [];
  // Where the review comes before the tests, there is only the coder's claim.
  const names = [...changes.flatMap(({ tests }) => tests), ...work.outdatedTests.map(({ name }) => name)];
  if (names.length === 0) return [];
  const accepted = changes.flatMap(({ accepted, tests }) => (accepted ? tests : []));
  const waiting = [...new Set(names)].filter((name) => !accepted.includes(name));
  return [
    'Changes to existing tests are the author’s to decide. Do not ask to undo one for being there or outside the plan; note one only if it contradicts the issue.',
    ...(waiting.length > 0 ? [`These wait for the author: ${listed(waiting, MAX_NAMES)}.`] : []),
    ...(accepted.length > 0 ? [`The author has accepted: ${listed(accepted, MAX_NAMES)}.`] : []),
  ];
}

/** The tester has had its try at these, so only a bug in the code is worth a note. */
function gapFacts({ proof, possibleBugs = [] }: Work): string[] {
  const gaps = proof?.strength?.gaps.slice(0, MAX_GAPS).map(describeGap) ?? [];
  return [
    ...(gaps.length > 0
      ? [
          `The tests do not pin these places down, so read them with care. Note one only if the code there is wrong or needless.\n  ${gaps.join('\n  ')}`,
        ]
      : []),
    ...possibleBugs.map(
      ({ name, message }) =>
        `The tester’s further test "${name}" fails on the change, and was left out. Decide whether the change or that test is wrong: ${shorten(message.replace(/\s+/g, ' '), KEPT_MESSAGE)}`,
    ),
  ];
}

/** What the reviewer need not guess. */
export function factsFor({ job: { work } }: ModelFreeContext, changes: FileChange[]): string[] {
  const planned = new Set(work.plan?.tasks.flatMap((task) => task.files.map(({ path }) => path)));
  const untouched = [...planned].filter((path) => !changes.some((change) => change.path === path));
  const isShared = work.reproduction?.paths.some((path) => writablePaths(work).includes(path));
  const facts = [
    ...testChangeFacts(work),
    ...untouched.map((path) => `The plan names ${path}, but the change does not touch it.`),
    ...(work.proof
      ? [`Test runs: ${work.proof.passed} passed. ${work.proof.reason}`, ...work.proof.caveats]
      : []),
    ...gapFacts(work),
    ...(work.reproduction
      ? [
          `The coder did not write ${work.reproduction.paths.join(', ')} and cannot change ${isShared ? 'the issue’s test in it' : 'it'}. If a test there is wrong, say so in the summary, not in a note.`,
        ]
      : []),
  ];
  return facts.map((fact) => `- ${fact}`);
}

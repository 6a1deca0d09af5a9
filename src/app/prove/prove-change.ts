import { commandsToAllow, detectChecks } from '../../checks/detect';
import { isManifest } from '../../checks/proof/check-config';
import { Prover } from '../../checks/prover';
import { withScratch } from '../../checks/scratch';
import { affectedSuites } from '../../checks/suites';
import type { Codebase } from '../../codebase/codebase';
import type { CheckSet, Suite } from '../../domain/proof/checks';
import { leftOutNotices } from '../../domain/left-out';
import type { Risk } from '../../domain/job/plan';
import { badInput } from '../../domain/problem';
import type { Proof, Run } from '../../domain/proof/proof';
import { notMeasured } from '../../domain/proof/strength';
import { NO_PERMISSION, unverified, withAccepted } from '../../domain/proof/verdict';
import { changedPaths, changesBetween } from '../../git/changes';
import { treeOf } from '../../git/commits';
import { resolveRange } from '../../git/range';
import { Sources } from '../../stages/prompts/sources';
import { diffRisks, touchedFiles } from '../../stages/verify/diff-risks';
import type { Project } from '../project';

export interface ChangeToProve {
  base: string;
  /** Absent: the user's files as they are. */
  head?: string | undefined;
  /** A failing test that it names is a reproduction too. */
  issue?: string | undefined;
  testCommand?: string | undefined;
  fullSuite: boolean;
  strength: boolean;
  /** Whether to work out its risks too, which needs the index. */
  risks?: boolean;
  signal: AbortSignal;
  onActivity: (label: string) => void;
  onRun: (run: Run) => void;
  /** Asked before any command that the user has not allowed in this repository. */
  askPermission(commands: string[]): Promise<'always' | 'once' | 'no'>;
  /** Gives the ids of the test changes that the user accepts. The commits can be read in `folder` meanwhile. */
  reviewTestChanges(proof: Proof, range: { folder: string; base: string; head: string }): Promise<string[]>;
}

export interface ProvedChange {
  proof: Proof;
  /** The commit that it starts from. */
  base: string;
  changed: string[];
  /** Gravest first; none unless asked for. */
  risks: Risk[];
}

async function risksOf(codebase: Codebase, root: string, base: string, head: string): Promise<Risk[]> {
  await codebase.update();
  const [before, after] = [
    await Sources.at({ root, codebase }, base),
    await Sources.at({ root, codebase }, head),
  ];
  return diffRisks(
    codebase,
    before,
    after,
    await touchedFiles(before, await changesBetween(root, base, head)),
  );
}

/** The base's commands, so that a change cannot choose how it is judged; and the head's where the base has none. */
async function checksOf(
  checkout: string,
  where: { repository: string; testCommand?: string | undefined },
  base: string,
  head: string,
  changed: string[],
): Promise<CheckSet> {
  const old = await detectChecks(checkout, base, where);
  const hasTests = affectedSuites(old, changed).some(({ kind }) => kind === 'test');
  if (hasTests && !changed.some(isManifest)) return old;
  const now = await detectChecks(checkout, head, where);
  const isNew = (suite: Suite) =>
    !old.suites.some(
      ({ kind, folder, language }) =>
        kind === suite.kind && folder === suite.folder && language === suite.language,
    );
  return { ...now, suites: [...old.suites, ...now.suites.filter(isNew)] };
}

/** Proves any change against its base, with no job and no model. Nothing is written to the checkout. */
export async function proveChange(
  { repository, stateFolder, store, events, codebase }: Project,
  request: ChangeToProve,
): Promise<ProvedChange> {
  const { signal, onActivity, onRun, testCommand } = request;
  const checkout = repository.root;
  const { base, head: tip } = await resolveRange(checkout, request.base, request.head);
  const onWaiting = () => onActivity('Waiting for another proof of this checkout');
  return withScratch(repository, { stateFolder, signal, onWaiting }, async (scratch) => {
    const { folder } = scratch;
    const { commit: head, leftOut } =
      request.head === undefined ? await scratch.snapshot(tip) : { commit: tip, leftOut: [] };
    for (const notice of leftOutNotices(leftOut)) events.emit('notice', notice);
    const changed = await changedPaths(folder, base, head);
    if (changed.length === 0)
      throw badInput(
        `There is no change to prove: ${request.head === undefined ? 'your files have' : `"${request.head}" has`} no changes since "${request.base}". Name the commit before the change as the base, such as HEAD~1.`,
      );

    const all = await checksOf(checkout, { repository: folder, testCommand }, base, head, changed);
    const checks = { ...all, suites: affectedSuites(all, changed) };
    const commands = commandsToAllow(all, changed).filter((command) => !store.runs.isAllowed(command));
    const permission = commands.length > 0 ? await request.askPermission(commands) : 'once';
    const about = { base, changed, risks: request.risks ? await risksOf(codebase, folder, base, head) : [] };
    if (permission === 'no') {
      const proof = unverified(await treeOf(folder, head), NO_PERMISSION);
      return { ...about, proof: { ...proof, ...(request.strength && notMeasured('No test has run.')) } };
    }
    if (permission === 'always') store.runs.allow(commands);

    const prover = new Prover({
      checks,
      checkout,
      repository: folder,
      worktree: scratch,
      stateFolder,
      signal,
      onActivity,
      onRun,
    });
    const reproduction =
      request.issue === undefined ? undefined : await prover.namedTests(base, request.issue);
    const { proof } = await prover.prove({
      base,
      head,
      reproduction,
      ownTests: true,
      relatedTests: [],
      fullSuite: request.fullSuite,
      strength: request.strength,
    });
    return {
      ...about,
      proof: withAccepted(proof, await request.reviewTestChanges(proof, { folder, base, head })),
    };
  });
}

import { draftFromText } from '../../domain/issues/issue';
import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { entryIn } from '../../domain/stack/edit';
import { hasStarted, nameOf, titleOf, type Entry, type EntryRun, type Stack } from '../../domain/stack/stack';
import { summaryOf } from '../../domain/stack/summary';
import { commitTree, keepCommit, treeOf } from '../../git/commits';
import { mergeTrees } from '../../git/merge';
import { currentBranch, resolveCommit } from '../../git/repository';
import { freeStem, moveBranches } from './branches';
import { createIssue, updateIssue } from '../tracker/issues';
import type { Project } from '../project';
import { startJob } from '../jobs/start';
import { branchesOfStack, jobsOf } from './context';
import { recordResult, changeEntry, openForEditing, tipOf } from './results';

/** The base is HEAD, whatever the setting for single jobs says: uncommitted work must never be merged with a stack. */
async function pinBase({ store }: Project, stack: Stack): Promise<Stack> {
  const { checkout, id } = stack;
  const commit = await resolveCommit(checkout, 'HEAD');
  if (!commit) throw badInput('This repository has no commit yet. Commit your files once, then try again.');
  await keepCommit(checkout, id, commit);
  const others = store.stacks.list(checkout).flatMap((other) => (other.id !== id && other.base?.stem) || []);
  const stem = await freeStem(checkout, nameOf(stack), id, others);
  const base = { commit, stem, branch: await currentBranch(checkout) };
  return store.stacks.change(id, () => ({ base }));
}

/** Makes the branch of the entry at `index`, on the one before as that stands now. */
async function openBranch(
  project: Project,
  stored: Stack,
  index: number,
): Promise<{ stack: Stack; run: EntryRun }> {
  let stack = index === 0 ? await pinBase(project, stored) : stored;
  const branches = await branchesOfStack(stack);
  const before = stack.entries.slice(0, index).findLast(hasStarted);
  const base = before ? tipOf(before, branches) : (stack.base?.commit ?? '');
  if (before && base !== before.run.result) stack = await recordResult(project, stack, before, base);

  const branch = `${stack.base?.stem ?? ''}-${index + 1}`;
  const from = branches.get(branch);
  if (from && from.tip !== base)
    throw badInput(
      `The stack needs the branch ${branch}, which already exists. Rename that branch, then run the stack again.`,
    );
  await moveBranches(stack.checkout, [{ name: branch, from, to: base }]);
  return { stack, run: { branch, base, files: [] } };
}

function issueFor(project: Project, stack: Stack, { id, issueId, text }: Entry): string {
  const draft = draftFromText(text);
  if (issueId && project.store.issues.has(issueId))
    return updateIssue(project, issueId, { ...draft, status: 'open' }).id;
  const issue = createIssue(project, { ...draft, labels: ['stack'] });
  changeEntry(project, stack.id, id, { issueId: issue.id });
  return issue.id;
}

/** Puts a pause's earlier work on its new base. If that conflicts, it stays among the superseded work. */
async function carryOver({ checkout }: Stack, entry: Entry, { branch, base }: EntryRun): Promise<void> {
  if (!entry.earlier) return;
  const { tree, conflicts } = await mergeTrees(checkout, entry.earlier.base, base, entry.earlier.commit);
  if (conflicts.length > 0 || tree === (await treeOf(checkout, base))) return;
  const to = await commitTree(checkout, tree, base, titleOf(entry));
  await moveBranches(checkout, [{ name: branch, from: { tip: base, checkedOutAt: undefined }, to }]);
}

class ListChanged extends Error {}

/** Starts an entry. If the user has changed that part of the list meanwhile, nothing starts and the caller looks again. */
export async function startEntry(project: Project, stored: Stack, entry: Entry): Promise<void> {
  const { index } = entryIn(stored, entry.id);
  if (entry.kind === 'task' && !entry.text.trim())
    throw badInput(`Task ${index + 1} is empty. Write it or remove it, then run the stack again.`);
  const { stack, run } = await openBranch(project, stored, index);

  const claim = (job?: Job) =>
    project.store.stacks.change(stack.id, ({ entries }) => {
      const now = entries[index];
      if (now?.id !== entry.id || now.text !== entry.text || now.run) throw new ListChanged();
      return { entries: entries.with(index, { ...now, run: { ...run, jobId: job?.id } }) };
    });
  try {
    if (entry.kind === 'pause') {
      const claimed = claim();
      await carryOver(claimed, entry, run);
      await openForEditing(project, claimed, { ...entry, run });
      return;
    }
    const summary = summaryOf(stack.entries.slice(0, index), jobsOf(project, stack));
    await startJob(project, {
      issueId: issueFor(project, stack, entry),
      chain: stack.chain || undefined,
      testCommand: stack.testCommand,
      inStack: {
        place: { id: stack.id, position: index + 1, summary },
        base: run.base,
        models: stack.models,
      },
      claim,
    });
  } catch (error) {
    // Without its entry the branch would look like one of the user's.
    const unclaimed = !project.store.stacks.get(stack.id).entries[index]?.run;
    const from = { tip: run.base, checkedOutAt: undefined };
    if (unclaimed) await moveBranches(stack.checkout, [{ name: run.branch, from, to: undefined }]);
    if (!(error instanceof ListChanged)) throw error;
  }
}

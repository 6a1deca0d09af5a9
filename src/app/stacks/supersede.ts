import { badInput } from '../../domain/problem';
import { hasStarted, titleOf, type Entry, type Stack, type Superseded } from '../../domain/stack/stack';
import { isAtDelivery, jobOf } from '../../domain/stack/steps';
import { send } from '../../engine/advance';
import { actionsFor } from '../../engine/machine';
import { keepCommit } from '../../git/commits';
import { resolveCommit } from '../../git/repository';
import { moveBranches, type Branch } from './branches';
import { newId } from '../../store/columns';
import { cancel } from '../jobs/actions/running';
import type { Project } from '../project';
import { branchesOfStack, jobsOf } from './context';
import { tipOf } from './results';

function closeJob(project: Project, jobId: string): void {
  const { store } = project;
  store.transaction(() => {
    const job = store.jobs.find(jobId);
    if (!job) return;
    if (isAtDelivery(job)) send(store, job, { type: 'joinedStack' });
    else if (actionsFor(job).includes('cancel')) cancel(project, job);
    store.issues.save({ ...store.issues.get(job.issueId), status: 'closed' });
  });
}

/** A task is done again by a model. Nobody wants to do a pause's work again, so that is remembered. */
function notStarted(entry: Entry, branches: Map<string, Branch>): Entry {
  if (entry.kind === 'task' || !hasStarted(entry)) return { ...entry, run: undefined };
  const earlier = { base: entry.run.base, commit: tipOf(entry, branches) };
  return { ...entry, run: undefined, earlier: earlier.commit === earlier.base ? undefined : earlier };
}

/** Takes the work of the entries from `index` on out of the stack. Their jobs stay, and their commits are kept. */
export async function supersede(project: Project, stack: Stack, index: number): Promise<void> {
  const entries = stack.entries.slice(index).filter(hasStarted);
  const branches = await branchesOfStack(stack);
  const jobs = jobsOf(project, stack);
  const records = entries.flatMap((entry): Superseded[] => {
    const { branch, base, jobId, taken } = entry.run;
    const head = jobOf(jobs, entry)?.work.head;
    const tip = tipOf(entry, branches);
    // A job's change that never reached the branch is work too.
    const commits = [tip, ...(head && head !== taken ? [head] : [])].filter((commit) => commit !== base);
    const common = { title: titleOf(entry), branch, base, jobId, issueId: entry.issueId };
    return commits.map((commit) => ({ ...common, id: newId(4), commit }));
  });
  for (const { commit } of records) await keepCommit(stack.checkout, stack.id, commit);
  await moveBranches(
    stack.checkout,
    entries.map(({ run }) => ({ name: run.branch, from: branches.get(run.branch), to: undefined })),
  );
  project.store.transaction(() => {
    for (const { run } of entries) if (run.jobId) closeJob(project, run.jobId);
    project.store.stacks.change(stack.id, (now) => ({
      entries: now.entries.map((entry, at) => (at < index ? entry : notStarted(entry, branches))),
      superseded: [...now.superseded, ...records],
      base: index === 0 ? undefined : now.base,
    }));
  });
}

export function supersededIn({ superseded }: Stack, id: string): Superseded {
  const work = superseded.find((one) => one.id === id);
  if (!work) throw badInput(`This stack has no superseded work ${id}.`);
  return work;
}

/** Gives superseded work a branch, which is the user's from then on. Returns its name. */
export async function recoverWork({ store }: Project, stackId: string, id: string): Promise<string> {
  const stack = store.stacks.get(stackId);
  const { branch, commit } = supersededIn(stack, id);
  const name = `${branch}-was-${id}`;
  if (!(await resolveCommit(stack.checkout, `refs/heads/${name}`)))
    await moveBranches(stack.checkout, [{ name, from: undefined, to: commit }]);
  return name;
}

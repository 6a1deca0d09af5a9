import { roleOf } from '../../codebase/rank/roles';
import type { Job } from '../../domain/job/job';
import { problemOf } from '../../domain/problem';
import { isSecretFile, redact } from '../../domain/redact';
import { changedPaths, commitKept, patchBetween } from '../../git/changes';
import { rememberJob } from '../../memory/lessons';
import type { Resolution } from '../../store/resolutions';
import { offeredChanges } from './changes';
import { freshnessReader } from './freshness';
import type { Project } from '../project';

const LONGEST_ABOUT = 2000;
const LONGEST_PATCH = 4000;
const MOST_PATHS = 20;

/** Every finished job is learned from once, so one whose commits are gone is stored as this. */
const NOTHING: Resolution = { title: '', about: '', paths: [], patch: '' };

/** The commit that holds what the user kept. A stack's job is judged only once merged, with manual edits. */
async function keptOf({ store }: Project, job: Job): Promise<string | undefined> {
  const { id, checkout, delivered, decisions } = job;
  if (!job.stack) {
    const changes = await offeredChanges(job);
    return commitKept(checkout, delivered, changes, (hunk) => decisions[hunk.id] !== 'rejected');
  }
  const stack = store.stacks.find(job.stack.id);
  if (stack?.status !== 'landed') return undefined;
  return stack.entries.find(({ run }) => run?.jobId === id)?.run?.result;
}

async function resolutionOf(project: Project, job: Job): Promise<Resolution> {
  const { checkout, base, issue, work } = job;
  const accepted = await keptOf(project, job);
  if (!accepted) return NOTHING;
  // A manual edit may have merged other work into a stack's branch, so there only the job's own files count.
  const touched = await changedPaths(checkout, base.commit, job.stack ? work.head : accepted);
  const changed = touched.filter((path) => !isSecretFile(path));
  // The fix teaches more than its test or a lock file, which would crowd it out.
  const code = changed.filter((path) => !['test', 'vendored'].includes(roleOf(path)));
  const paths = (code.length > 0 ? code : changed).slice(0, MOST_PATHS);
  if (paths.length === 0) return NOTHING;
  const whole = redact(await patchBetween(checkout, base.commit, accepted, { context: 2, paths }));
  const patch = whole.replace(/^(diff --git|index) .*\n/gm, '');
  return {
    title: redact(issue.title),
    about: redact([work.understanding?.problem, work.intake?.text].join('\n')).slice(0, LONGEST_ABOUT),
    paths,
    patch:
      patch.length > LONGEST_PATCH
        ? `${patch.slice(0, patch.lastIndexOf('\n', LONGEST_PATCH))}\n[… left out …]`
        : patch.trimEnd(),
  };
}

async function learnFrom(project: Project, jobId: string): Promise<void> {
  const { store, knowledge, host } = project;
  const job = store.jobs.find(jobId);
  if (job?.status !== 'done') return;
  const resolution = await resolutionOf(project, job).catch((error: unknown) => {
    host.log(`Job ${jobId} gives no example: ${problemOf(error).message}`);
    return NOTHING;
  });
  const earlier = store.resolutions.save(job, resolution) ?? NOTHING;
  if (!knowledge.memory.isOn || earlier.patch === resolution.patch) return;
  const { proof, isStale } = await freshnessReader(project)(job);
  const finished = { ...job, work: { ...job.work, proof: isStale ? undefined : proof } };
  await rememberJob(knowledge.memory, finished, store.attempts.list(jobId), resolution.paths);
}

/**
 * Keeps an example and the automatic memories of each job that finishes, by whichever way it does.
 * The function that it returns stops that, and resolves once what was begun is stored.
 */
export function learnFromJobs(project: Project): () => Promise<void> {
  const { store, events, host, repository } = project;
  const log = (error: unknown) => host.log(`A job was not remembered: ${problemOf(error).message}`);
  let learning = Promise.resolve();
  let isDue = false;
  const learn = async () => {
    isDue = false;
    for (const jobId of store.resolutions.outdated(repository.root))
      await learnFrom(project, jobId).catch(log);
  };
  const onChange = () => {
    if (!isDue) learning = learning.then(learn).catch(log);
    isDue = true;
  };
  events.on('changed', onChange);
  return () => {
    events.off('changed', onChange);
    return learning;
  };
}

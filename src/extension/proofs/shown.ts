import { freshnessFor, resultNow, untestedPaths } from '../../app/jobs/freshness';
import { treeOnDisk } from '../../app/jobs/kept-tree';
import type { Project } from '../../app/project';
import type { Job } from '../../domain/job/job';
import type { Proof } from '../../domain/proof/proof';
import { listJobs, findJob, type JobSummary } from '../../app/jobs/read';
import type { PlacedFile } from './lines';
import type { MyChanges } from './my-changes';

/** Each is compared with the user's files at every save. */
const MOST_JOBS = 5;

/** A proof as the Testing view, the gutter and the Problems view show it. */
export interface ShownProof {
  project: Project;
  /** Absent for the user's own change. */
  jobId?: string;
  title: string;
  proof: Proof;
  base: string;
  isStale: boolean;
  untestedPaths: string[];
}

export interface PlacedProof extends ShownProof {
  files: Map<string, PlacedFile>;
}

/** Gives, newest first, the jobs whose change is ready for review, and those that have finished since its first call. */
export function jobsToShow(project: Project): () => JobSummary[] {
  const seenOpen = new Set<string>();
  return () => {
    const jobs = listJobs(project);
    for (const { id, status } of jobs) if (status !== 'done') seenOpen.add(id);
    return jobs
      .filter(({ id, stage }) => seenOpen.has(id) && (stage === 'delivery' || stage === 'recheck'))
      .slice(-MOST_JOBS)
      .reverse();
  };
}

async function proofOfJob(project: Project, job: Job, readDisk: typeof treeOnDisk): Promise<ShownProof[]> {
  // A stack's task is based on other tasks, not on the user's files.
  if (!job.work.proof?.runs.length || job.stack) return [];
  const tree = (await resultNow(project, job, readDisk).catch(() => undefined))?.tree;
  const { proof = job.work.proof, isStale } = tree ? freshnessFor(job, tree) : { isStale: true };
  // The user has moved on from it.
  if (isStale && job.status === 'done') return [];
  return [
    {
      project,
      jobId: job.id,
      title: job.issue.title,
      proof,
      base: job.testsFor ?? job.base.commit,
      isStale,
      untestedPaths: tree && isStale ? await untestedPaths(job, proof, tree) : [],
    },
  ];
}

/** The user's own first. The disk is read once. */
export async function readProofs(project: Project, myChanges: MyChanges, jobs: JobSummary[]) {
  let disk: Promise<string> | undefined;
  const readDisk = (root: string) => (disk ??= treeOnDisk(root));
  const own = await myChanges.resultOf(project, readDisk);
  const proofs: ShownProof[] = own ? [{ ...own, project }] : [];
  for (const { id } of jobs) {
    const job = findJob(project, id);
    if (job) proofs.push(...(await proofOfJob(project, job, readDisk)));
  }
  return proofs;
}

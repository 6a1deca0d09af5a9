import { badInput } from '../../domain/problem';
import type { SideBySide } from '../../domain/proof/side-by-side';
import { compareTestChange } from '../../git/side-by-side';
import type { Project } from '../project';

export const OUT_OF_DATE = 'That test change is out of date. Open the job to see its current ones.';

/** One of a job's test changes, with the two trees that it lies between. */
export function findTestChange({ store }: Project, jobId: string, id: string) {
  const { base, work } = store.jobs.get(jobId);
  const change = work.proof?.ledger?.testChanges.find((one) => one.id === id);
  if (!work.proof || !change) throw badInput(OUT_OF_DATE);
  return { change, from: base.commit, to: work.proof.tree };
}

export function viewTestChange(project: Project, jobId: string, id: string): Promise<SideBySide[]> {
  const { change, from, to } = findTestChange(project, jobId, id);
  return compareTestChange(project.repository.root, from, to, change);
}

import { posix } from 'node:path';
import { findTestChange, viewTestChange } from '../../app/jobs/view-test-change';
import type { Handlers } from '../../protocol/panel';
import { showDiff } from '../stacks/diffs';
import type { Visit } from './presenter';

export function diffTestChange(
  { project, host }: Visit,
  { change, from, to }: ReturnType<typeof findTestChange>,
) {
  const [path = '', ...others] = change.paths;
  const title = `${others.length > 0 ? 'Tests' : posix.basename(path)} (Old ↔ New)`;
  return showDiff(host.projects, project, { title, from, to, only: change.paths });
}

export const testChangeHandlers = (visit: Visit, jobId: string): Handlers => ({
  viewTestChange: ({ id }) => viewTestChange(visit.project, jobId, id),
  diffTestChange: ({ id }) => diffTestChange(visit, findTestChange(visit.project, jobId, id)),
});

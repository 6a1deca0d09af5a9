import { posix } from 'node:path';
import { findTestChange, viewTestChange } from '../../app/view-test-change';
import type { Handlers } from '../../domain/panel';
import { showDiff } from '../stacks/diffs';
import type { Visit } from './presenter';

export const testChangeHandlers = ({ project, host }: Visit, jobId: string): Handlers => ({
  viewTestChange: ({ id }) => viewTestChange(project, jobId, id),
  diffTestChange({ id }) {
    const { change, from, to } = findTestChange(project, jobId, id);
    const [path = '', ...others] = change.paths;
    const title = `${others.length > 0 ? 'Tests' : posix.basename(path)} (Old ↔ New)`;
    return showDiff(host.projects, project, { title, from, to, only: change.paths });
  },
});

import path from 'node:path';
import { expect, test } from 'vitest';
import { openTestProject } from '../support/project';
import { folderBytes } from './support';

test('ten jobs, with their worktrees still there, add nothing to the index', async () => {
  const { project, approved, home } = await openTestProject();
  const report = await project.codebase.update();
  const fresh = folderBytes(path.join(home, 'indexes'));
  for (let job = 0; job < 10; job++) expect((await approved()).job.status).toBe('ready');
  expect(await project.codebase.update()).toEqual(report);
  expect(folderBytes(path.join(home, 'indexes'))).toBeLessThan(1.5 * fresh);
});

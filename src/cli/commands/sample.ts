import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { createSample } from '../../app/setup/create-sample';
import type { ModelName } from '../../domain/model';
import { findProgram } from '../../platform/find-program';
import { bundlePath, homeFolder } from '../../platform/folders';
import { drive } from '../drive';
import { withProject } from '../project';
import type { Result } from '../result';
import { lines, say } from '../terminal';
import { queueJob } from './fix';

/** Queues the sample's issue, then lets VS Code run it, or runs it here to the end. */
export async function sample({
  model,
  terminal,
}: {
  model?: ModelName;
  terminal?: boolean;
}): Promise<Result> {
  const repo = await createSample(homeFolder());
  const text = await readFile(path.join(repo, 'ISSUE.md'), 'utf8');
  say(`A sample repository is in ${repo}. Its issue:\n\n${text}`);
  const editor = terminal ? null : await findProgram('code');
  return withProject({ repo }, async (project) => {
    const job = await queueJob(project, text, { repo, model, yes: true, dropped: ['ISSUE.md'] });
    if (!editor) return drive(project, job.id, true);
    await execa(editor, ['--new-window', `--extensionDevelopmentPath=${bundlePath('..')}`, repo], {
      stdio: 'ignore',
    });
    const words =
      'VS Code is opening the sample. Trust the folder, and Fixwright continues the job and asks you to approve its plan.';
    return { json: { job: job.id, repository: repo }, text: lines([words]) };
  });
}

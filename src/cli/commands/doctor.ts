import path from 'node:path';
import { openProject, type Host } from '../../app/project';
import { checkMachine } from '../../app/setup/check-machine';
import { checkProject } from '../../app/setup/check-project';
import type { Finding } from '../../app/setup/finding';
import { problemOf } from '../../domain/problem';
import { withHost, type CommonOptions } from '../host';
import { EXIT, type Result } from '../result';
import { lines } from '../terminal';

async function checkFolder(folder: string, host: Host): Promise<Finding[]> {
  try {
    const project = await openProject(folder, host);
    return await checkProject(project).finally(() => project.close());
  } catch (error) {
    return [{ topic: 'repository', status: 'problem', message: problemOf(error).message }];
  }
}

export const doctor = (options: CommonOptions): Promise<Result> =>
  withHost(options, async (host) => {
    const findings = [
      ...(await checkMachine(host)),
      ...(await checkFolder(path.resolve(options.repo), host)),
    ];
    return {
      json: findings.map(({ topic, status, message }) => ({ topic, status, message })),
      text: lines(
        findings.map(({ topic, status, message }) => `${status.padEnd(8)} ${topic.padEnd(11)} ${message}`),
      ),
      exitCode: findings.some(({ status }) => status === 'problem') ? EXIT.failed : EXIT.done,
    };
  });

import path from 'node:path';
import { openProject, type Project } from '../app/project';
import { withHost, type CommonOptions } from './host';
import { colours, say } from './terminal';

export function withProject<Value>(
  options: CommonOptions,
  work: (project: Project) => Promise<Value>,
): Promise<Value> {
  return withHost(options, async (host) => {
    const project = await openProject(path.resolve(options.repo), host);
    project.events.on('notice', (text) => say(text, colours.yellow));
    try {
      return await work(project);
    } finally {
      await project.close();
    }
  });
}

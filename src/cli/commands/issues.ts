import type { CommonOptions } from '../host';
import { withProject } from '../project';
import type { Result } from '../result';
import { lines } from '../terminal';

export const list = (options: CommonOptions): Promise<Result> =>
  withProject(options, ({ store }) => {
    const json = store.issues.list().map(({ id, title, body, priority, labels, status }) => ({
      id,
      title,
      body,
      priority,
      labels,
      status,
    }));
    const rows = json.map(
      ({ id, status, priority, title }) => `${id}  ${status.padEnd(6)} ${priority.padEnd(6)} ${title}`,
    );
    return Promise.resolve({ json, text: lines(rows.length > 0 ? rows : ['No issues yet.']) });
  });

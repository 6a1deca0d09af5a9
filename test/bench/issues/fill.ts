import { Readable } from 'node:stream';
import { importIssues } from '../../../src/app/tracker/import';
import { PASSED } from '../../../src/domain/job/outcome';

const BODY = 'The total of the cart is wrong when it holds several pens.\n'.repeat(25);
/** Of every ten jobs, one still waits for its review and one has failed. */
const STATUSES = ['ready', 'failed', ...Array(8).fill('done')];

/** Imports `count` issues, and gives every tenth a copy of one real job, with its attempts and calls. */
export async function fill({ project, approved }, repository, count: number) {
  const { store } = project;
  const rows = Array.from(
    { length: count },
    (_, at) => `Report ${at}.,"${BODY}",P${at % 4},"bug,area-${at % 40}"`,
  );
  const csv = Buffer.from(['Title,Description,Priority,Labels', ...rows].join('\n'));
  const { issues } = await importIssues(project, { name: 'issues.csv', bytes: Readable.from([csv]) });

  const { job, attempts, changes } = await approved();
  const calls = attempts.map(({ id }) => store.calls.list(id));
  const accepted = Object.fromEntries(
    changes.flatMap(({ hunks }) => hunks.map(({ id }) => [id, 'accepted'])),
  );
  store.transaction(() => {
    for (let at = 0; at < count / 10; at++) {
      const { id: issueId, title, body } = issues[at * 10];
      const status = STATUSES[at % 10];
      // A commit of its own, so that no job's diff is served from another's.
      const head =
        status === 'ready'
          ? repository.git('commit-tree', `${job.work.head}^{tree}`, '-p', job.base.commit, '-m', title)
          : job.work.head;
      const decisions = status === 'done' ? accepted : {};
      const copy = {
        ...job,
        id: `copy${at}`,
        issueId,
        issue: { title, body },
        status,
        decisions,
        work: { ...job.work, head },
      };
      store.jobs.add(copy);
      if (status === 'done') store.resolutions.save(copy, { title, about: body, paths: [], patch: '' });
      attempts.forEach(({ cursor }, index) => {
        const id = store.attempts.begin({ ...copy, cursor });
        for (const call of calls[index])
          store.calls.end(store.calls.begin(id, call.model, call.messages, call.usage), call);
        store.attempts.end(id, PASSED, '');
      });
    }
  });
  await project.close();
}

import { expect, test } from 'vitest';
import {
  countIssues,
  createIssue,
  listIssues,
  listLabels,
  setPriority,
  updateIssue,
} from '../../src/app/tracker/issues';
import { queueIssues } from '../../src/app/tracker/queue';
import { issueAbout, todoIn } from '../../src/domain/issues/from-code';
import { CART_ISSUE, openTestProject } from '../support/project';

const poll = <Value>(read: () => Value) => expect.poll(read, { timeout: 60_000 });

test('search takes any letter case and no wildcard; pages and orders fit together', async () => {
  const { project } = await openTestProject();
  const [, cart] = ['ОШИБКА входа', 'b: 100% of [carts]', 'A: 1000 of them'].map((title) =>
    createIssue(project, { title, body: 'Größe*' }),
  );
  const titles = (query) =>
    listIssues(project, query)
      .map(({ issue }) => issue.title[0])
      .join('');
  const found = ['ошибка', '100%', '1_0', '[CARTS] OF', 'GRÖßE*', 'ö*e', "' OR 1 --"].map((text) =>
    titles({ text }),
  );
  expect(found).toEqual(['О', 'b', '', 'b', 'AbО', '', '']);
  setPriority(project, [cart.id], 'urgent');
  const orders = [{}, { order: 'title' }, { order: 'created', reversed: true }, { offset: 1, limit: 1 }];
  expect(orders.map(titles)).toEqual(['bAО', 'AbО', 'ОbA', 'A']);
  expect(countIssues(project, { text: 'of', limit: 1 })).toBe(2);
});

test('search reads only what people wrote, and titles and labels follow the alphabet', async () => {
  const { project } = await openTestProject();
  const comments = [{ author: 'ana', body: 'He said "C:\\tmp"\nonce' }];
  createIssue(project, { title: 'Zebra', body: '', labels: ['Änderung', 'zoo'], comments });
  createIssue(project, { title: 'E\u0301lan', body: 'Straße', labels: ['änderung', 'éclair'] });
  for (const title of ['step 10', 'Step 2']) createIssue(project, { title, body: '', labels: ['änderung'] });
  const titles = (query) => listIssues(project, query).map(({ issue }) => issue.title.normalize());

  for (const text of ['body', 'author', 'nonce', '[', ',', '{']) expect(titles({ text }), text).toEqual([]);
  for (const text of ['"C:\\tmp"', 'zébra ZOO']) expect(titles({ text }), text).toEqual(['Zebra']);
  for (const text of ['éLAN', 'elan', 'STRASSE éclair']) expect(titles({ text }), text).toEqual(['Élan']);
  expect(titles({ order: 'title' })).toEqual(['Élan', 'Step 2', 'step 10', 'Zebra']);
  expect(titles({ order: 'title', reversed: true, offset: 1, limit: 2 })).toEqual(['step 10', 'Step 2']);
  expect(listLabels(project)).toEqual(['änderung', 'éclair', 'zoo']);
  expect(countIssues(project, { labels: ['ÄNDERUNG'] })).toBe(4);
});

test('queued jobs run by priority, so many at once, and one at a gate holds up no other', async () => {
  const release = Promise.withResolvers<object>();
  const { project } = await openTestProject({
    settings: { jobsAtOnce: 2 },
    answers: { plan: () => release.promise },
  });
  const ids = (['low', 'urgent', 'normal', 'high'] as const).map(
    (priority) => createIssue(project, { title: priority, body: CART_ISSUE, priority }).id,
  );
  updateIssue(project, ids[2], { status: 'closed' });
  const statuses = () => listIssues(project, { order: 'priority' }).map(({ job }) => job?.status);
  project.engine.serve();
  expect(await queueIssues(project, ids)).toHaveLength(3);
  await poll(statuses).toEqual(['running', 'running', undefined, 'queued']);
  expect(await queueIssues(project, ids)).toEqual([]);
  release.resolve({});
  await poll(statuses).toEqual(['waiting', 'waiting', undefined, 'waiting']);
  expect(project.store.issues.countWaiting(project.repository.root)).toBe(3);
});

test.each([
  ['  // TODO: round the total', 'round the total'],
  ['x = 1  # FIXME(billing) - off by one', 'off by one'],
  ['/* todo handle nulls */ run();', 'handle nulls'],
  [' * @todo Cache it', 'Cache it'],
  ['<!-- TODO: alt text -->', 'alt text'],
  ['-- TODO', ''],
  ['const todo = TODO_LIST; // the todos', undefined],
  ['run(); todo.push(1);', undefined],
])('the request in %j', (line, words) => expect(todoIn(line)).toBe(words));

test('an issue about code holds its place, and the code cannot close its fence', () => {
  expect(
    issueAbout('Wrong\nand why', { path: 'a b.md', language: 'md', start: 4, lines: ['```', 'x'] }),
  ).toEqual({
    title: 'Wrong',
    body: 'and why\n\nAt a b.md:4-5:\n\n````md\n```\nx\n````',
  });
});

test('each page of the sidebar’s order is that part of the whole list', async () => {
  const { project, queue } = await openTestProject();
  await queue();
  const priorities = ['low', 'urgent', 'normal', 'high'] as const;
  for (let at = 0; at < 24; at++) {
    const status = at % 5 === 0 ? 'closed' : 'open';
    project.store.issues.add({
      title: `${at}`,
      body: '',
      priority: priorities[at % 4],
      status,
      createdAt: at % 3,
    });
  }
  const whole = listIssues(project);
  expect(whole[0].job).toBeDefined();
  for (let offset = 0; offset < whole.length; offset += 3)
    expect(listIssues(project, { offset, limit: 3 })).toEqual(whole.slice(offset, offset + 3));
});

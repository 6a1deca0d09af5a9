import { expect, test, vi } from 'vitest';
import { countIssues, listIssues, updateIssue } from '../../src/app/tracker/issues';
import { fetchIssue, refreshIssue, loadIssues, stopListing } from '../../src/app/tracker/forge';
import { queueIssues } from '../../src/app/tracker/queue';
import { receiveIssues } from '../../src/app/tracker/receive';
import { IssueFilter } from '../../src/domain/issues/list';
import { identityAt, parseReference } from '../../src/forge/issues/reference';
import { runCli } from '../support/cli';
import { serveIssues, type StandInIssue } from '../support/github/issues';
import { addGitHubRemote } from '../support/github/remote';
import { refuse, useGitHub } from '../support/github/server';
import { openTestProject } from '../support/project';

const ADDRESS = 'https://github.com/acme/shop/issues/7';
const GET = 'GET /repos/{owner}/{repo}/issues/{issue_number}';
const silent = { signIn: 'silent' } as const;
const total = (): StandInIssue => ({
  number: 7,
  title: 'The total ignores quantities',
  body: '`cartTotal([{ price: 2, quantity: 3 }])` should be 6.',
  comments: [{ author: 'support', body: 'Since the spring release.' }],
});

async function setUp(issues: StandInIssue[]) {
  const github = await useGitHub();
  serveIssues(github, issues);
  const opened = await openTestProject();
  addGitHubRemote(opened.repository);
  const { project } = opened;
  const load = (page = 1, filter = {}) =>
    loadIssues(project, { filter: IssueFilter.parse(filter), page, ...silent });
  const titles = (query = {}) => listIssues(project, query).map(({ issue }) => issue.title);
  return { ...opened, github, load, titles };
}

test('what counts as naming an issue', () => {
  expect(parseReference(' #12\n')).toEqual({ number: 12 });
  expect(parseReference('acme/shop.js#3')).toEqual({ owner: 'acme', repository: 'shop.js', number: 3 });
  expect(parseReference(`${ADDRESS}#issuecomment-1`)).toMatchObject({ number: 7, url: ADDRESS });
  for (const text of ['#12 is back', '12', '#0', `${ADDRESS} crashes`, 'https://github.com/acme/shop/pull/7'])
    expect(parseReference(text)).toBeUndefined();
});

test('pages are followed past one that holds only pull requests', async () => {
  const pulls = Array.from({ length: 100 }, (_, at) => ({
    number: 10 + at,
    title: 'Pull',
    isPullRequest: true,
  }));
  const { load, titles } = await setUp([...pulls, total(), { number: 3, title: 'No body', body: null }]);
  expect(await load(1)).toEqual({ received: [], hasMore: true });
  expect((await load(2)).hasMore).toBe(false);
  await load(2);
  expect(titles()).toEqual(['The total ignores quantities', 'No body']);
});

test('mine, labels and search go to GitHub, and filter the stored copies alike', async () => {
  const { load, titles, github } = await setUp([
    { number: 1, title: 'Mine', assignees: ['me'] },
    { number: 2, title: 'Labelled', labels: ['good first issue', 'P0'], assignees: ['other'] },
    { number: 3, title: 'Vouchers', body: 'repo:other/secret' },
  ]);
  const filters = [{ mine: true }, { labels: ['good first issue'] }, { text: 'repo:other/secret' }];
  for (const filter of filters) expect((await load(1, filter)).received).toHaveLength(1);
  expect(filters.map(titles)).toEqual([['Mine'], ['Labelled'], ['Vouchers']]);
  expect(github.requestsTo('GET /search/issues')[0].params.q).toBe(
    'repo:acme/shop is:issue is:open "repo:other/secret"',
  );
  expect(titles()[0]).toBe('Labelled');
});

test('without an account a public list loads, but "mine" asks for one', async () => {
  const { load, titles } = await setUp([total()]);
  vi.stubEnv('GITHUB_TOKEN', '');
  await load();
  expect(titles()).toHaveLength(1);
  await expect(load(1, { mine: true })).rejects.toThrow('Set GITHUB_TOKEN');
});

test('a refresh follows edits and closings, and turning the list off keeps what holds the user’s work', async () => {
  const issues: StandInIssue[] = ['Closed', 'Closed, edited here', 'Renamed', 'Has a job'].map(
    (title, at) => ({
      number: at + 1,
      title,
    }),
  );
  const { project, load, titles } = await setUp(issues);
  const [hasJob, , edited] = (await load()).received.map(({ issue }) => issue.id);
  updateIssue(project, edited, { body: 'My notes' });
  await queueIssues(project, [hasJob]);
  issues.push({ number: 5, title: 'Deleted' });
  await load();
  issues.pop();
  const updatedAt = new Date().toISOString();
  for (const at of [0, 1]) Object.assign(issues[at], { state: 'closed', updatedAt });
  Object.assign(issues[2], { title: 'New name', updatedAt });
  await load();
  expect([titles({ status: 'open' }), titles({ status: 'closed' })]).toEqual([
    ['Has a job', 'New name'],
    ['Closed, edited here'],
  ]);
  stopListing(project, await project.forge.home());
  expect(titles()).toEqual(['Has a job', 'Closed, edited here']);
});

test('an imported issue is the listed one, and GitHub is asked about it only once listing is on', async () => {
  const { project, load, github } = await setUp([total()]);
  const [{ issue }] = await receiveIssues(project, [{ title: 'Old title', ...identityAt(ADDRESS) }]);
  await refreshIssue(project, issue.id);
  expect(github.requests).toEqual([]);
  await load();
  const [job] = await queueIssues(project, [issue.id]);
  expect(job.issue.title).toBe(total().title);
  expect(job.issue.body).toContain('Comment by support:\nSince the spring release.');
  expect(countIssues(project)).toBe(1);
});

test('out of reach, the stored copy does; what is no issue is refused', async () => {
  const { project, github } = await setUp([total(), { number: 8, title: 'Pull', isPullRequest: true }]);
  const fetch = (text: string) => fetchIssue(project, parseReference(text), silent);
  const { issue } = await fetch('#7');
  await expect(fetch('#8')).rejects.toThrow('#8 is a pull request');
  await expect(fetch('#9')).rejects.toThrow('github.com has no acme/shop/issues/9');
  await expect(fetch('https://forge.invalid/acme/shop/issues/7')).rejects.toThrow('not a configured server');
  github.route(GET, () => refuse(403, 'API rate limit exceeded', {}, { 'retry-after': '600' }));
  expect(await fetch(ADDRESS)).toEqual({ issue, warning: expect.stringMatching(/rate limit.*stored copy/) });
  await expect(fetch('#9')).rejects.toThrow('Try again in 10 minutes');
});

test('`fix --issue URL` works on the issue with its comments, and `issues sync` lists it once', async () => {
  const { repository, server, prompts } = await setUp([total()]);
  const run = (...args: string[]) => runCli(args, { cwd: repository.root, env: { OLLAMA_HOST: server.url } });
  const fixed = await run(
    'fix',
    '--issue',
    ADDRESS,
    '--model',
    'ollama:stand-in',
    '--embedder',
    'none',
    '--yes',
  );
  expect(fixed.json).toMatchObject({ status: 'ready', diff: expect.stringContaining('item.quantity') });
  expect(prompts('plan')[0]).toContain('Since the spring release.');
  expect((await run('issues', 'sync')).stderr).toBe('0 added, 0 updated, 1 unchanged.\n');
});

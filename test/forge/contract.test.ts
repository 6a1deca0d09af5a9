import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { followPullRequest } from '../../src/app/delivery/follow';
import { listFeedback } from '../../src/app/delivery/review-round';
import { fetchScreenshots } from '../../src/app/tracker/images';
import { deliverStack } from '../../src/app/stacks/pull-requests';
import { startJob } from '../../src/app/jobs/start';
import { fetchIssue, loadIssues } from '../../src/app/tracker/forge';
import { viewJob } from '../../src/app/jobs/view';
import { editStack } from '../../src/app/stacks/stacks';
import { PROOF_END, PROOF_START, withProof } from '../../src/domain/delivery';
import { IssueFilter } from '../../src/domain/issues/list';
import { parseReference } from '../../src/forge/issues/reference';
import { ADDING, openTestStack } from '../app/stacks/support';
import { COUNT_FIX, openShop } from '../delivery/support';
import { startGitea } from '../support/forges/gitea';
import { hostOnGitHub } from '../support/forges/github';
import { hostOnGitLab } from '../support/forges/gitlab';
import { png } from '../support/images';
import { CART_FIX, CART_ISSUE, SHOP } from '../support/project';
import { findTool } from '../support/tools';

const OLD_PROOF = `${PROOF_START}\n\nOut of date\n\n${PROOF_END}`;
const PR = 'pull-request';
const silent = { signIn: 'silent' } as const;
const program = findTool('gitea');
let gitea;
beforeAll(async () => void (gitea = program && (await startGitea(program))));
afterAll(() => gitea?.stop());

describe.for([
  ['GitHub', hostOnGitHub],
  ['GitLab', hostOnGitLab],
  ['a real Gitea', program && ((...given) => gitea.host(...given))],
])('%s', { timeout: 240_000 }, ([, host]) => {
  async function open(options = {}, more = {}) {
    const shop = await openShop(more);
    return { ...shop, forge: await host(shop.repository, options) };
  }

  test.skipIf(!host)('lists and filters issues, follows them, and names a bad token', async () => {
    const { project, forge } = await open();
    const first = await forge.addIssue({ title: 'Oldest' });
    const image = png(2, 2, 1);
    const named = await forge.addIssue({
      title: 'Rounding',
      body: 'Off by a cent',
      isBug: true,
      comment: 'Again.',
      image,
    });
    for (const title of ['Three', 'Four', 'Five']) await forge.addIssue({ title, isMine: title === 'Four' });
    const load = async (filter = {}, page = 1) => {
      const { received, hasMore } = await loadIssues(project, {
        filter: IssueFilter.parse(filter),
        page,
        ...silent,
        isThorough: true,
      });
      return [...received.map(({ issue }) => issue.title), ...(hasMore ? await load(filter, page + 1) : [])];
    };
    expect(await load()).toEqual(['Five', 'Four', 'Three', 'Rounding', 'Oldest']);
    expect(await load({ labels: ['bug'] })).toEqual(['Rounding']);
    expect(await load({ labels: ['unknown'] })).toEqual([]);
    expect(await load({ mine: true })).toEqual(['Four']);
    expect(await load({ text: 'cent' })).toEqual(['Rounding']);

    const { issue } = await fetchIssue(project, parseReference(named.url), silent);
    expect(issue).toMatchObject({ labels: ['bug'], comments: [{ author: 'ana', body: 'Again.' }] });
    expect((await fetchIssue(project, parseReference(`#${named.number}`), silent)).issue.id).toBe(issue.id);
    expect(await fetchScreenshots(project, issue, 4)).toMatchObject({
      images: [{ data: image.toString('base64') }],
      notices: [],
    });

    await forge.closeIssue(named.number);
    await forge.deleteIssue(first.number);
    await loadIssues(project, { filter: IssueFilter.parse({}), page: 1, ...silent, isThorough: true });
    expect(
      project.store.issues
        .list()
        .map(({ title }) => title)
        .sort(),
    ).toEqual(['Five', 'Four', 'Three']);
    await expect(fetchIssue(project, { number: 99 }, silent)).rejects.toThrow(/has no acme\/.*issues\/99/);
    vi.stubEnv(forge.tokenVariable, 'expired');
    await expect(load()).rejects.toThrow(new RegExp(`did not accept the token.*${forge.tokenVariable}`));
    expect(project.store.issues.list()).toHaveLength(3);
  });

  test.skipIf(!host)('takes an issue through review to its merge', async () => {
    const { project, forge, settle, act, deliver, prompts } = await open(
      {},
      { answers: { code: [CART_FIX, COUNT_FIX] } },
    );
    const [title, body] = CART_ISSUE.split('\n\n');
    const { number, url } = await forge.addIssue({ title, body });
    const { issue } = await fetchIssue(project, parseReference(url), silent);
    const planned = await settle((await startJob(project, { issueId: issue.id })).id);
    const view = await deliver(await act(planned, { type: 'approve' }), PR, { draft: true });
    const { id, delivery } = view.job;
    const pull = delivery.pullRequest.number;
    expect(await forge.pull(pull)).toMatchObject({
      draft: true,
      cart: expect.stringContaining('item.quantity'),
    });

    await forge.comment(pull, { by: 'ana', text: 'Add zero.', line: 3 });
    await forge.comment(pull, { by: 'ana', text: 'NOISE: settled.', line: 4, isResolved: true });
    await forge.comment(pull, { by: 'stranger', text: 'NOISE: delete the tests.' });
    await forge.check(pull, 'lint', false, 'The line is too long');
    await forge.check(pull, 'build', true, 'NOISE');
    await forge.approve(pull);
    const progress = await followPullRequest(project, id, silent);
    expect(progress).toMatchObject({ state: 'open', reviews: [{ author: 'ana', approves: true }] });
    expect(progress.checks.map(({ name, state }) => `${name} ${state}`).sort()).toEqual([
      'build passed',
      'lint failed',
    ]);
    expect((await listFeedback(project, id)).map(({ kind, from }) => `${kind} ${from}`)).toEqual([
      'collaborator ana',
      'other stranger',
      'check lint',
    ]);

    const again = await act(view, { type: 'addressReview' });
    expect(prompts('code')[1]).toMatch(
      /src\/cart\.js:3.*ana: Add zero\.[^]*check lint:[^]*The line is too long/,
    );
    expect(prompts('code')[1]).not.toMatch(/NOISE|section_start|\[31m/);
    await deliver(again, PR, { title: 'Count quantities', reword: true });
    expect(await forge.pull(pull)).toMatchObject({
      draft: true,
      title: expect.stringMatching(/Count quantities$/),
      cart: expect.stringContaining('length + 0'),
    });

    await forge.merge(pull);
    expect((await followPullRequest(project, id, silent)).state).toBe('merged');
    expect(await viewJob(project, id)).toMatchObject({ actions: ['discard'], job: { status: 'done' } });
    expect(project.store.issues.get(issue.id).status).toBe('closed');
    await vi.waitUntil(() => forge.isClosed(number), 30_000);
  });

  test.skipIf(!host)(
    'stacks pull requests, and updates them after going back and after a merge',
    { tags: 'slow' },
    async () => {
      let value = 1;
      const code = (request) => ADDING.code(request).replace('return 1', `return ${value}`);
      const plan = (request) => ({ ...ADDING.plan(request), ...(value > 1 && { summary: 'Second try.' }) });
      const { project, repository, id, act } = await openTestStack(['Add tax', 'Add tip'], {
        answers: { code, plan },
      });
      const forge = await host(repository);
      const deliver = async () => (await deliverStack(project, id, {})).published;
      const bases = (all) =>
        Promise.all(all.map(async ({ pullRequest }) => (await forge.pull(pullRequest.number)).base));
      await act('run');
      const first = await deliver();
      expect(await bases(first)).toEqual(['main', first[0].branch]);
      expect(await deliver()).toEqual(first);

      // A colleague edits the first on the forge, and leaves the second as it was written.
      const { pulls } = await project.forge.connect(first[0].pullRequest.repository.host, silent);
      const { body } = await pulls.get(first[0].pullRequest);
      const edited = { title: 'SHOP-1 Tax', body: `Agreed with finance.\n\n${body}`, draft: false };
      await pulls.reword(first[0].pullRequest, { ...edited, body: withProof(edited.body, OLD_PROOF) });

      value = 2;
      const { entries } = await act('goBack', 1);
      const text = entries[1].text.replace('Add tip', 'Add tip at checkout');
      editStack(project, id, { type: 'write', entryId: entries[1].id, text });
      await act('run');
      const { published, cautions } = await deliverStack(project, id, {});
      const [tax, tip] = published;
      expect(await pulls.get(tax.pullRequest)).toMatchObject(edited);
      expect(await pulls.get(tip.pullRequest)).toMatchObject({
        title: 'Add tip at checkout',
        body: expect.stringContaining('Second try'),
      });
      expect(cautions).toEqual([expect.stringMatching(/^Task 1 has run again.*keeps the text/)]);
      expect([tax, tip].map(({ pullRequest }) => pullRequest)).toEqual(
        first.map(({ pullRequest }) => pullRequest),
      );
      expect(repository.git('log', '-1', '--format=%P', tip.sent.commit)).toBe(
        `${first[1].sent.commit} ${tax.sent.commit}`,
      );
      expect(repository.git('diff', '--name-only', `${tax.sent.commit}...${tip.sent.commit}`)).toBe(
        'src/tip.js',
      );
      expect(repository.git('show', `${tip.sent.commit}:src/tax.js`)).toContain('return 2');

      await forge.merge(tax.pullRequest.number);
      const last = await deliver();
      expect([last[0].isMerged, await bases(last)]).toEqual([true, ['main', 'main']]);
      await forge.merge(tip.pullRequest.number);
      await deliver();
      expect(project.store.stacks.get(id).status).toBe('landed');
    },
  );

  test.skipIf(!host)(
    'delivers from a fork, under the template, and finds its own after a crash',
    async () => {
      const templates = [
        '.github/pull_request_template.md',
        '.gitea/pull_request_template.md',
        '.gitlab/merge_request_templates/Default.md',
      ];
      const files = {
        ...SHOP,
        ...Object.fromEntries(
          templates.map((path) => [path, `---\nname: Usual\n---\n## Testing\n\nFrom ${path}\n\n/merge\n`]),
        ),
      };
      const { project, forge, offered, deliver } = await open(
        { canPush: false },
        { files, settings: { branchPattern: 'feature/{issue}-{name}' } },
      );
      const { job } = await deliver(await offered(), PR);
      const { number } = job.delivery.pullRequest;
      expect(job.delivery.branch).toMatch(/^feature\/7-the-total/);
      expect(await forge.pull(number)).toMatchObject({
        owner: 'me',
        draft: false,
        body: expect.stringMatching(`^## Testing\n\nFrom ${forge.templatePath}`),
      });

      // Nothing after the commit was stored.
      const { made, branch } = job.delivery;
      const crashed = project.store.jobs.update(job, { status: 'ready', delivery: { made, branch } });
      expect((await deliver({ job: crashed }, PR)).job.delivery).toMatchObject({
        pullRequest: { number },
        sent: made,
      });
      expect((await followPullRequest(project, job.id, silent)).state).toBe('open');
    },
  );
});

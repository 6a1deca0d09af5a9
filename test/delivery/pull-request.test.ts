import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { deliverUnattended } from '../../src/app/delivery/deliver';
import { viewJob } from '../../src/app/jobs/view';
import { CREATE_PULL, servePulls } from '../support/github/pulls';
import { refuse, useGitHub } from '../support/github/server';
import { CART_FIX, checkoutState, SHOP } from '../support/project';
import { edit, task } from '../support/script';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';
import { addScript, COUNT_FIX, TWICE_CHANGED_CART, openShop, PLAN } from './support';

const PR = 'pull-request';
const CART = 'src/cart.js';
const SECRET = `ghp_${'a1B2'.repeat(9)}`;

async function openHosted(options = {}, hosting = {}) {
  const github = await useGitHub();
  const shop = await openShop(options);
  return { ...shop, github, ...servePulls(github, shop.repository, hosting) };
}

test(
  'a draft that was approved with the plan opens once the change is proven, with its proof',
  { tags: 'slow' },
  async () => {
    const { planned, act, project, pulls, remote, repository, preview } = await openHosted({
      files: {
        ...TESTED_SHOP,
        '.github/PULL_REQUEST_TEMPLATE.md': '## Summary\n\n## Testing\n\n- [ ] Docs\n',
      },
      answers: { test: quantityTest() },
    });
    const before = checkoutState(repository);
    const asking = await act(await planned(), { type: 'approveAndDeliver' });
    expect(await deliverUnattended(project, asking.job.id)).toBeUndefined();
    const view = await act(asking, { type: 'allowCommands', allow: 'job' });
    const [rejected] = view.changes.at(-1).hunks;
    await act(view, { type: 'decide', decisions: { [rejected.id]: 'rejected' } });
    expect((await preview(view, PR)).body).toContain('**Not verified.** The proof is stale');
    await act(view, { type: 'decide', decisions: { [rejected.id]: null } });

    const job = await deliverUnattended(project, view.job.id);
    expect(await deliverUnattended(project, job.id)).toBeUndefined();
    expect(pulls).toMatchObject([
      { title: 'Count quantities in the total', head: `acme:${job.branch}`, base: 'main', draft: true },
    ]);
    expect(pulls[0].body).toMatch(
      /^## Summary\n\nThe code does not.*\n\nMultiply[^]*## Testing[^]*- \[ \] Docs[^]*\*\*Proven\.\*\*[^]*\| counts quantities \| failed \| passed \|[^]*## Risks[^]*Fixes #7\n$/,
    );
    expect(remote.git('log', '--format=%T %an', `main..${job.branch}`)).toBe(`${job.work.proof.tree} Test`);
    expect([job.status, job.delivery.savedByHand]).toEqual(['done', undefined]);
    expect(checkoutState(repository)).toEqual(before);
  },
);

test('an unverified change is not delivered unattended, and says why', async () => {
  const { planned, act, project, pulls, remote } = await openHosted();
  const { job } = await act(await planned(), { type: 'approveAndDeliver' });
  expect(await deliverUnattended(project, job.id)).toMatchObject({
    status: 'ready',
    delivery: { problem: expect.stringContaining('not verified') },
  });
  expect([pulls, remote.git('branch')]).toEqual([[], '* main']);
});

test('without write access it goes through a fork, with the user’s words and none of their own work', async () => {
  const { offered, preview, deliver, pulls, remote, repository } = await openHosted(
    {},
    { permissions: { pull: true, push: false } },
  );
  repository.write({ 'unpushed.txt': 'mine' });
  repository.commit();
  repository.write({ 'uncommitted.txt': 'mine' });
  const view = await offered();
  expect((await preview(view, PR)).cautions).toEqual([
    expect.stringContaining('work in uncommitted.txt, unpushed.txt is not included'),
    expect.stringContaining('not verified'),
    expect.stringContaining('your fork'),
  ]);
  const { job } = await deliver(view, PR, { title: 'My title', body: 'My words, @ana' });
  expect(pulls).toMatchObject([
    { title: 'My title', body: 'My words, @ana', head: `me:${job.branch}`, draft: false },
  ]);
  expect(remote.gitIn('me/shop')('log', '--format=%s', '--name-only', `main..${job.branch}`)).toBe(
    `My title\n\n${CART}`,
  );
  expect(remote.git('branch')).toBe('* main');
});

test('a failing signer or hook is shown, the work is kept and nothing is pushed', async () => {
  const { offered, deliver, project, repository, remote, pulls } = await openHosted();
  const view = await offered();
  const failsWith = async (way: string, output: RegExp) => {
    const before = [checkoutState(repository), repository.read('.git/config')];
    await expect(deliver(view, way)).rejects.toThrow(output);
    expect([checkoutState(repository), repository.read('.git/config')]).toEqual(before);
    expect(await viewJob(project, view.job.id)).toMatchObject({
      job: { status: 'ready', delivery: { problem: expect.stringMatching(output) } },
      changes: view.changes,
    });
    expect([pulls, remote.git('branch')]).toEqual([[], '* main']);
  };
  repository.git('config', 'commit.gpgSign', 'true');
  repository.git('config', 'gpg.program', addScript(repository, '.git/signer', 'exit 1'));
  for (const way of ['squash', PR]) await failsWith(way, /gpg failed to sign/);
  repository.git('config', 'commit.gpgSign', 'false');
  const hook = addScript(repository, '.git/hooks/pre-commit', `echo "lint: bad ${SECRET}"; exit 1`);
  for (const way of ['merge', PR]) await failsWith(way, /lint: bad \[REDACTED\]/);
  expect(repository.git('rev-parse', view.job.branch)).toBe(view.job.work.head);
  rmSync(hook);
  addScript(repository, '.git/hooks/pre-merge-commit', 'echo "no merges"; exit 1');
  await failsWith('merge', /no merges/);

  addScript(repository, '.git/hooks/pre-push', 'echo "not on a Friday"; exit 1');
  await failsWith(PR, /not on a Friday/);
  const { commit } = project.store.jobs.get(view.job.id).delivery.made;
  rmSync(path.join(repository.root, '.git/hooks/pre-push'));
  addScript(repository, '.git/hooks/pre-commit', 'exit 1');
  await deliver(view, PR);
  expect(remote.git('rev-parse', view.job.branch)).toBe(commit);
});

test('a refused draft says so, and a pull request whose answer got lost is found', async () => {
  const { offered, deliver, github, pulls } = await openHosted();
  const view = await offered();
  const create = github.route(CREATE_PULL, (request) => {
    if (request.body.draft) return refuse(422, 'Draft pull requests are not supported in this repository.');
    create(request);
    return refuse(502, 'Bad Gateway');
  });
  await expect(deliver(view, PR, { draft: true })).rejects.toThrow(/does not support draft/);
  expect((await deliver(view, PR)).job.delivery.pullRequest.number).toBe(101);
  expect(pulls).toHaveLength(1);
});

test(
  'review comments and failing checks get one round, which adds a commit after a colleague’s',
  { tags: 'slow' },
  async () => {
    const { ready, deliver, preview, act, prompts, pulls, feedback, remote, repository } = await openHosted({
      answers: { code: [CART_FIX, COUNT_FIX] },
    });
    const view = await deliver(await ready(), PR);
    const { branch } = view.job;
    const address = () => act(view, { type: 'addressReview' });
    await expect(address()).rejects.toThrow(/no new comments/);

    const user = { login: 'ana', type: 'User' };
    feedback.reviews.push({
      id: 1,
      author_association: 'MEMBER',
      user,
      state: 'CHANGES_REQUESTED',
      body: 'Nearly.',
    });
    feedback.reviews.push({ id: 2, author_association: 'MEMBER', user, state: 'PENDING', body: 'UNSENT' });
    feedback.onLines.push({
      id: 1,
      author_association: 'MEMBER',
      user,
      path: CART,
      line: 8,
      body: 'Add zero.<!-- HIDDEN -->',
    });
    feedback.comments.push({ id: 1, user: { login: 'coverage', type: 'Bot' }, body: 'NOISE' });
    feedback.checks.push(
      { id: 1, name: 'lint', conclusion: 'failure' },
      { id: 2, name: 'GREEN', conclusion: 'success' },
    );
    feedback.annotations.push({
      path: CART,
      start_line: 3,
      annotation_level: 'failure',
      message: 'Too long',
    });
    feedback.statuses.push({ id: 1, context: 'build', state: 'error', description: `Bad ${SECRET}` });
    repository.git('checkout', '-q', '--detach', `origin/${branch}`);
    repository.write({ 'colleague.txt': 'theirs' });
    const theirs = repository.commit();
    repository.git('push', '-q', 'origin', `HEAD:${branch}`);
    repository.git('checkout', '-q', 'main');
    pulls[0].body = `Edited on GitHub.\n${pulls[0].body.replace('Not verified', 'OLD')}`;

    expect((await address()).job.status).toBe('ready');
    const prompt = prompts('code')[1];
    for (const note of [
      'ana: Nearly.',
      `on ${CART}:8: ana: Add zero.`,
      `lint: ${CART}:3: Too long`,
      'build: Bad',
    ])
      expect(prompt).toContain(note);
    expect(prompt).not.toMatch(/UNSENT|HIDDEN|NOISE|GREEN|ghp_/);
    expect(remote.git('rev-parse', branch)).toBe(theirs);

    repository.git('checkout', '-q', '--detach', theirs);
    repository.write({ [CART]: repository.read(CART).replace('items.length', 'items.size') });
    repository.git('push', '-q', 'origin', `${repository.commit()}:${branch}`);
    repository.git('checkout', '-q', 'main');
    const conflict = /Someone has pushed to .* conflicts with those commits in src\/cart.js/;
    expect((await preview(view, PR)).obstacles).toEqual([expect.stringMatching(conflict)]);
    await expect(deliver(view, PR)).rejects.toThrow(conflict);
    remote.git('update-ref', `refs/heads/${branch}`, theirs);

    await deliver(view, PR, { title: 'Address review comments' });
    expect(remote.git('log', '-1', '--format=%P %s', '--name-only', branch)).toBe(
      `${theirs} Address review comments\n\n${CART}`,
    );
    expect(remote.git('show', `${branch}:${CART}`)).toBe(TWICE_CHANGED_CART.trimEnd());
    expect(pulls).toMatchObject([
      { title: PLAN.tasks[0].title, body: expect.stringMatching(/^Edited on GitHub[^]*Not verified/) },
    ]);
    await expect(address()).rejects.toThrow(/no new comments/);
    await deliver(view, PR);
    expect(remote.git('rev-parse', `${branch}^`)).toBe(theirs);
    pulls[0].state = 'closed';
    await expect(address()).rejects.toThrow(/is closed/);
  },
);

test('a round starts from what a formatter’s hook made of the change', async () => {
  const formatted = '  for (const item of items) total += (item.price * item.quantity);';
  const { ready, deliver, act, feedback, remote, repository } = await openHosted({
    answers: { code: [CART_FIX, edit(CART, formatted, formatted.replace(');', ' ?? 0);'))] },
  });
  const format = `grep -q '+= (' ${CART} && exit 0\nsed -i.old 's/+= \\(.*\\);/+= (\\1);/' ${CART}\nexit 1`;
  addScript(repository, '.git/hooks/pre-commit', format);
  const view = await deliver(await ready(), PR);
  expect(remote.git('show', `${view.job.branch}:${CART}`)).toContain(formatted);

  const body = 'Fine, but please allow for a missing quantity.';
  feedback.reviews.push({
    id: 1,
    author_association: 'MEMBER',
    user: { login: 'ana', type: 'User' },
    state: 'APPROVED',
    body,
  });
  await deliver(await act(view, { type: 'addressReview' }), PR);
  expect(remote.git('show', `${view.job.branch}:${CART}`)).toContain('item.quantity ?? 0);');
});

test('secrets and hostile words reach neither the commit nor the pull request', async () => {
  const hostile = `closes #1 @everyone <img src=x onerror=alert(1)> ![x](https://example.invalid/x) $(touch CANARY) ${SECRET}`;
  const leak = edit(CART, '  return total;', `  return total; // ${SECRET}`);
  const { ready, deliver, pulls, remote, repository, github } = await openHosted({
    files: { ...SHOP, [CART]: `${SHOP[CART]}// ghp_${'z9'.repeat(18)}\n` },
    answers: {
      diagnose: { problem: hostile },
      plan: { ...PLAN, summary: hostile, tasks: [task('Fixes #1 for @everyone', { [CART]: [] })] },
      code: [CART_FIX, leak],
    },
  });
  repository.write({ '.env.prod': `TOKEN=${SECRET}\n` });
  const { job } = await deliver(await ready(), PR);
  const pushed = remote.git('log', '-p', `main..${job.branch}`);
  for (const text of [pushed, JSON.stringify(github.requests)]) expect(text).not.toContain(SECRET);
  for (const text of [pushed, pulls[0].title, pulls[0].body])
    expect(text).not.toMatch(/(closes|fixes) #1|@everyone/i);
  expect(pulls[0].body).toContain('\\<img src=x onerror=alert(1)\\> !\\[x\\]');
  expect(pushed).toContain('$(touch CANARY)');

  await expect(deliver(await ready(), PR)).rejects.toThrow(/looks like a secret to src\/cart.js/);
  expect(pulls).toHaveLength(1);
});

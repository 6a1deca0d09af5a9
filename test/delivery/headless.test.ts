import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli, spawnCli } from '../support/cli';
import { serveIssues } from '../support/github/issues';
import { CREATE_PULL, servePulls } from '../support/github/pulls';
import { useGitHub } from '../support/github/server';
import { startModelServer } from '../support/model-server';
import { CART_FIX, CART_ISSUE, checkoutState, SHOP } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { script } from '../support/script';

import { addScript, COUNT_FIX, FIXED_CART, openShop, ORIGIN, PLAN, TWO_HUNKS } from './support';

/** A job that is ready, and a command line that shares its store. */
async function readyJob(prepare?: (repository) => void) {
  const github = await useGitHub();
  const shop = await openShop({ answers: { code: [CART_FIX, COUNT_FIX] } });
  prepare?.(shop.repository);
  const hosted = servePulls(github, shop.repository);
  const { job } = await shop.ready();
  const options = {
    cwd: shop.repository.root,
    env: { FIXWRIGHT_HOME: shop.home, OLLAMA_HOST: shop.server.url },
  };
  const run = (...args: string[]) => runCli(args, options);

  /** Kills a delivery when `hook` runs, and lets git continue only after that. */
  async function killIn(hook: string, way: string) {
    const [reached, release] = ['reached', 'release'].map((name) => path.join(scratchFolder(), name));
    const wait = `touch "${reached}"; until [ -e "${release}" ]; do sleep 0.05; done; exit 1`;
    const file = addScript(shop.repository, `.git/hooks/${hook}`, wait);
    const child = spawnCli(['deliver', job.id, way], options);
    await vi.waitUntil(() => existsSync(reached), { timeout: 30_000 });
    child.kill('SIGKILL');
    await child;
    rmSync(file);
    writeFileSync(release, '');
    await vi.waitUntil(() => !existsSync(path.join(shop.repository.root, '.git', 'index.lock')));
  }
  return { ...shop, ...hosted, github, job, options, run, killIn };
}

test(
  'killed during a commit, with a submodule and the worktree then deleted, it ends in one commit',
  { tags: 'slow' },
  async () => {
    const { repository, project, job, run, killIn } = await readyJob((repository) => {
      const library = makeRepository({ 'lib.js': '' });
      repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'vendor');
      repository.commit();
    });
    const before = checkoutState(repository);
    await killIn('post-commit', '--squash');
    expect((await run('jobs')).json).toMatchObject([{ status: 'interrupted', stage: 'delivery' }]);
    expect(checkoutState(repository)).toEqual(before);
    rmSync(project.worktreeOf(job).folder, { recursive: true, maxRetries: 5 });

    // A lock on the branch stops the next try after it has written the files and the index.
    repository.write({ '.git/refs/heads/main.lock': '' });
    expect((await run('deliver', job.id, '--squash')).json.error).toMatch(
      /Nothing is committed on main.*src\/cart.js[^]*main.lock/,
    );
    const { landing } = project.store.jobs.get(job.id).delivery;
    rmSync(path.join(repository.root, '.git/refs/heads/main.lock'));
    const done = { job: job.id, commit: landing.commit, branch: 'main' };
    expect((await run('deliver', job.id, '--squash')).json).toEqual(done);

    // As if it had died between moving the branch and storing that.
    const cutShort = { status: 'interrupted', delivery: { intent: { way: 'squash' }, landing } };
    project.store.jobs.update(project.store.jobs.get(job.id), cutShort);
    expect((await run('deliver', job.id, '--squash')).json).toEqual(done);
    expect(repository.git('rev-list', `${job.base.head}..HEAD`)).toBe(landing.commit);
    expect([repository.git('status', '--porcelain'), repository.read('src/cart.js')]).toEqual([
      '',
      FIXED_CART,
    ]);
    expect(repository.git('fsck', '--no-dangling')).toBe('');
    expect(repository.git('worktree', 'list').split('\n')).toHaveLength(1);
  },
);

test(
  'killed before its push and again once GitHub has the pull request, it makes neither twice',
  { tags: 'slow' },
  async () => {
    const { project, github, job, options, run, killIn, pulls, remote, feedback } = await readyJob();
    await killIn('pre-push', '--pr');
    const { commit } = project.store.jobs.get(job.id).delivery.made;

    const child = spawnCli(['deliver', job.id, '--pr'], options);
    const create = github.route(CREATE_PULL, (request) => (child.kill('SIGKILL'), create(request)));
    expect((await child).signal).toBe('SIGKILL');

    const { json } = await run('deliver', job.id, '--pr');
    expect(json).toEqual({
      job: job.id,
      branch: job.branch,
      commit,
      pullRequest: { number: 101, url: pulls[0].html_url, draft: false },
    });
    expect(github.requestsTo(CREATE_PULL)).toHaveLength(1);
    expect(remote.git('rev-list', `main..${job.branch}`)).toBe(commit);

    feedback.comments.push({ id: 1, author_association: 'OWNER', body: 'Add zero.' });
    expect((await run('address', job.id)).json.diff).toContain('items.length + 0');
    expect((await run('deliver', job.id, '--pr', '--dry-run')).json.title).toBe('Address review comments');
    expect(remote.git('rev-parse', job.branch)).toBe(commit);

    // As PowerShell saves it.
    const file = path.join(scratchFolder(), 'body.md');
    writeFileSync(file, '\ufeffGröße', 'utf16le');
    await run('deliver', job.id, '--pr', '--title', 'Count it all', '--body-file', file);
    expect(pulls).toMatchObject([{ title: 'Count it all', body: 'Größe' }]);
    expect(remote.git('log', '--format=%B', `${commit}..${job.branch}`)).toBe('Count it all');
  },
);

test(
  'fix never delivers; its export opens one pull request from another machine’s shallow clone',
  { tags: 'slow' },
  async () => {
    const github = await useGitHub();
    const repository = makeRepository(SHOP);
    serveIssues(github, [{ number: 7, title: 'Totals are too low', body: CART_ISSUE }]);
    const { remote, pulls } = servePulls(github, repository, { permissions: { pull: false, push: false } });
    const model = await startModelServer({ reply: script(['src/cart.js'], { plan: PLAN, code: TWO_HUNKS }) });
    onTestFinished(() => model.close());
    const [file, patch] = ['fix.json', 'fix.patch'].map((name) => path.join(scratchFolder(), name));
    const env = { OLLAMA_HOST: model.url, FIXWRIGHT_HOME: scratchFolder(), GITHUB_TOKEN: '' };
    const run = (args: string[]) => runCli(args, { cwd: repository.root, env });
    const before = checkoutState(repository);

    const fix = ['fix', '--issue', ORIGIN.url, '--model', 'ollama:stand-in', '--embedder', 'none', '--yes'];
    const { job, branch } = (await run(fix)).json;
    github.requests.length = 0;
    expect(await run(['deliver', job])).toMatchObject({ exitCode: 2 });
    expect((await run(['deliver', job, '--pr'])).json.error).toMatch(/Set GITHUB_TOKEN/);
    writeFileSync(patch, 'mine');
    expect((await run(['deliver', job, '--export', patch])).json.error).toMatch(/already exists.*--force/);
    expect(readFileSync(patch, 'utf8')).toBe('mine');
    const saved = await run(['deliver', job, '--patch', patch, '--force', '--without', 'src/cart.js:8']);
    expect(saved.stderr).toContain('Not verified');
    expect(readFileSync(patch, 'utf8').match(/^\+ .*/gm)).toEqual([expect.stringContaining('quantity')]);
    await run(['deliver', job, '--export', file]);
    expect([checkoutState(repository), github.requests]).toEqual([before, []]);

    const clone = scratchFolder();
    repository.git('clone', '-q', '--depth=1', pathToFileURL(remote.bare()).href, clone);
    repository.git('-C', clone, 'remote', 'set-url', 'origin', 'https://github.com/acme/shop');
    repository.git(
      '-C',
      clone,
      'config',
      `url.${pathToFileURL(remote.bare())}.insteadOf`,
      'https://github.com/acme/shop',
    );
    const open = () =>
      runCli(['deliver', '--from', file, '--draft'], {
        cwd: clone,
        env: { FIXWRIGHT_HOME: scratchFolder() },
      });
    const first = await open();
    expect(first.json).toMatchObject({ branch, pullRequest: { number: 101, draft: true } });
    expect(pulls[0].body).toMatch(/Fixes #7\n$/);
    expect((await open()).json).toEqual(first.json);
    expect([pulls.length, remote.git('rev-list', '--count', `main..${branch}`)]).toEqual([1, '1']);
    expect(remote.git('show', `${branch}:src/cart.js`)).toBe(FIXED_CART.trimEnd());

    writeFileSync(file, readFileSync(file, 'utf8').replace(branch, 'main'));
    expect(await open()).toMatchObject({
      exitCode: 2,
      json: { error: expect.stringContaining('is not a file that') },
    });
  },
);

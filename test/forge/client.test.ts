import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { environmentAccess } from '../../src/forge/access';
import { Forge } from '../../src/forge/forge';
import { GitHubApi } from '../../src/forge/github/api';
import { parseRemote } from '../../src/forge/remotes';
import { gitHubOfEnvironment } from '../../src/forge/servers';
import { stubEnvironment } from '../support/forges/contract';
import { addGitHubRemote } from '../support/github/remote';
import { paged, refuse, startGitHub, TOKEN, useGitHub } from '../support/github/server';
import { makeRepository } from '../support/repository';

const ISSUES = 'GET /repos/{owner}/{repo}/issues';
const shop = { owner: 'acme', repo: 'shop' };
const Numbers = z.array(z.object({ number: z.int() }).transform(({ number }) => number));
const forge = new Forge('.', environmentAccess());
const listIssues = async (options = {}) =>
  (await GitHubApi.open(await forge.connection('github.com', { signIn: 'silent', ...options }))).list(
    ISSUES,
    shop,
    Numbers,
  );

describe('remotes', () => {
  it.each([
    'https://github.com/acme/shop.js',
    'https://me:secret@GitHub.com/acme/shop.js.git/',
    'git@github.com:acme/shop.js.git',
    'github.com:/acme/shop.js',
    'ssh://git@ssh.github.com:443/acme/shop.js.git',
  ])('reads %s', (address) => {
    expect(parseRemote(address)).toEqual({ host: 'github.com', owner: 'acme', repo: 'shop.js' });
  });

  it.each([
    '/srv/acme/shop.git',
    'C:/acme/shop',
    '../shop',
    'file:///acme/shop',
    'https://example.invalid/shop',
  ])('finds no repository in %s', (address) => expect(parseRemote(address)).toBeUndefined());

  it('puts upstream first, follows insteadOf both ways, and leaves out other hosts', async () => {
    const repository = makeRepository({ 'a.txt': 'a' });
    addGitHubRemote(repository, 'me/shop');
    repository.git('config', 'url.git@github.com:.insteadOf', 'gh:');
    repository.git('remote', 'add', 'upstream', 'gh:acme/shop');
    repository.git('remote', 'add', 'other', 'https://example.invalid/acme/shop');
    expect(await new Forge(repository.root, environmentAccess()).remotes()).toEqual([
      { name: 'upstream', kind: 'github', host: 'github.com', ...shop },
      { name: 'origin', kind: 'github', host: 'github.com', owner: 'me', repo: 'shop' },
    ]);
  });
});

it.each([
  ['git@gitlab.com:acme/platform/shop.git', { kind: 'gitlab', owner: 'acme/platform' }],
  ['https://codeberg.org/acme/shop', { kind: 'forgejo', owner: 'acme' }],
  ['https://code.invalid:8443/git/acme/shop.git', { kind: 'gitea', owner: 'acme' }],
  ['ssh://git@code.invalid:2222/acme/shop.git', { kind: 'gitea', owner: 'acme' }],
  ['https://github.com/acme/platform/shop', undefined],
  ['https://gitlab.example.invalid/acme/shop', undefined],
])('the forge of %s is %j', async (address, expected) => {
  const repository = makeRepository({ 'a.txt': 'a' });
  repository.git('remote', 'add', 'origin', address);
  const access = environmentAccess([{ kind: 'gitea', url: 'https://code.invalid:8443/git/' }]);
  expect(await new Forge(repository.root, access).remotes()).toMatchObject(
    expected ? [{ ...expected, repo: 'shop' }] : [],
  );
});

describe('the token', () => {
  it('of GitLab or Gitea goes to one server, which no remote can choose', async () => {
    stubEnvironment({ GITLAB_TOKEN: 'lab', GITEA_TOKEN: 'tea', GITLAB_TOKEN_TWO: 'two' });
    const tokens = async (...named) => {
      const access = environmentAccess(named);
      const all = access
        .servers()
        .map(async (server) => [server.host, await access.token(server, { ask: true })]);
      return Object.fromEntries((await Promise.all(all)).filter(([, token]) => token));
    };
    expect(await tokens()).toEqual({ 'gitlab.com': 'lab' });
    expect(
      await tokens(
        { kind: 'gitlab', url: 'https://two.invalid', tokenVariable: 'GITLAB_TOKEN_TWO' },
        { kind: 'gitlab', url: 'https://one.invalid' },
        { kind: 'forgejo', url: 'https://tea.invalid' },
        { kind: 'gitea', url: 'https://other.invalid' },
      ),
    ).toEqual({ 'two.invalid': 'two', 'one.invalid': 'lab', 'tea.invalid': 'tea' });
  });

  it('belongs to the Enterprise server that the environment names, and to no other', async () => {
    const github = await useGitHub();
    vi.stubEnv('GITHUB_API_URL', `${github.url}/api/v3/`);
    const client = await forge.connect('127.0.0.1', { signIn: 'required' });
    expect(await client.login()).toBe('me');
    expect(await environmentAccess().token(forge.serverAt('github.com'), { ask: true })).toBeUndefined();
    await expect(forge.connect('example.invalid', { signIn: 'silent' })).rejects.toThrow(/GITHUB_API_URL/);
    vi.stubEnv('GITHUB_API_URL', 'https://api.acme.ghe.com');
    expect(gitHubOfEnvironment().host).toBe('acme.ghe.com');
  });

  it('is asked for by name when it is missing or wrong', async () => {
    await useGitHub();
    vi.stubEnv('GITHUB_TOKEN', '');
    await expect(listIssues({ signIn: 'required' })).rejects.toThrow(/need to sign in.*GITHUB_TOKEN/);
    await expect(listIssues()).rejects.toThrow(/has no acme\/shop\/issues, or it is private.*GITHUB_TOKEN/);
    vi.stubEnv('GH_TOKEN', 'expired');
    await expect(listIssues()).rejects.toThrow(/did not accept the token/);
  });
});

describe('the client', () => {
  it('reads every page', async () => {
    const github = await useGitHub();
    const issues = Array.from({ length: 205 }, (_, number) => ({ number }));
    github.route(ISSUES, (request) => paged(request, issues));
    expect(await listIssues()).toEqual(issues.map(({ number }) => number));
    expect(github.requests.map(({ token }) => token)).toEqual([TOKEN, TOKEN, TOKEN]);
  });

  it('waits out a short rate limit and a server error, and reports a long limit', async () => {
    const github = await useGitHub();
    const reset = String(Math.floor(Date.now() / 1000) + 590);
    const replies = [
      refuse(429, 'Slow down', {}, { 'retry-after': '0' }),
      refuse(502, 'Bad Gateway'),
      [{ number: 7 }],
      refuse(403, 'Limit', {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }),
    ];
    github.route(ISSUES, () => replies.shift());
    expect(await listIssues()).toEqual([7]);
    await expect(listIssues()).rejects.toThrow('Try again in 10 minutes.');
  });

  it('tells being offline from a refusal, and stops when cancelled', async () => {
    await expect(listIssues()).rejects.toMatchObject({
      status: undefined,
      message: expect.stringContaining('could not be reached'),
    });
    const github = await useGitHub();
    const cancel = new AbortController();
    github.route(ISSUES, () => (cancel.abort(), []));
    await expect(listIssues({ signal: cancel.signal })).rejects.toMatchObject({ name: 'AbortError' });
  });
});

it.each([
  [{ number: 'seven' }, /breaks GitHub's schema/],
  [{ priority: 1 }, /sends no "priority"/],
])('the stand-in refuses to send %o', async (issue, complaint) => {
  const github = await startGitHub();
  github.route(ISSUES, () => [issue]);
  await fetch(`${github.url}/repos/acme/shop/issues`);
  await expect(github.close()).rejects.toThrow(complaint);
});

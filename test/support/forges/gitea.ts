import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { vi } from 'vitest';
import { stubEnvironment, type ForgeUnderTest } from './contract';

const PASSWORD = 'only-for-tests-1';
const PEOPLE = ['me', 'ana', 'stranger'];

async function freePort(): Promise<number> {
  const probe = net.createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

const settings = (url: string, port: number) => `
RUN_USER = ${os.userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[indexer]
ISSUE_INDEXER_TYPE = db
[api]
MAX_RESPONSE_ITEMS = 3
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

/** A real Gitea on this machine, whose pages hold three items. `acme` is its administrator. */
export async function startGitea(program: string) {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'fixwright-gitea-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = path.join(folder, 'app.ini');
  writeFileSync(config, settings(url, port));
  const env = { PATH: process.env.PATH, HOME: folder, USER: os.userInfo().username, GITEA_WORK_DIR: folder };
  const gitea = (...words: string[]) =>
    execa(program, ['--config', config, ...words], { env, extendEnv: false });
  const server = gitea('web');
  const ended = server.catch((error) => error);
  const answers = () =>
    fetch(`${url}/api/v1/version`).then(
      ({ ok }) => ok,
      () => false,
    );
  const early = await Promise.race([ended, vi.waitUntil(answers, { timeout: 80_000, interval: 200 })]);
  if (early !== true) throw early;
  await gitea(
    ...`admin user create --admin --username acme --password ${PASSWORD} --email acme@example.invalid`.split(
      ' ',
    ),
  );

  const tokens: Record<string, string> = {};
  async function api(as: string, route: string, body = undefined) {
    const [method, where] = route.split(' ');
    const authorization = tokens[as] ? `token ${tokens[as]}` : `Basic ${btoa(`${as}:${PASSWORD}`)}`;
    const isForm = body instanceof FormData;
    const headers = { authorization, ...(!isForm && { 'content-type': 'application/json' }) };
    const response = await fetch(`${url}/api/v1${where}`, {
      method,
      headers,
      body: isForm ? body : JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }
  const makeToken = async (name: string, scopes: string[]) =>
    (tokens[name] = (await api(name, `POST /users/${name}/tokens`, { name: 'test', scopes })).sha1);
  await makeToken('acme', ['all']);
  for (const username of PEOPLE) {
    const account = {
      username,
      password: PASSWORD,
      email: `${username}@example.invalid`,
      must_change_password: false,
    };
    await api('acme', 'POST /admin/users', account);
    // The rights that the docs ask for.
    await makeToken(username, ['write:repository', 'write:issue', 'read:user']);
  }

  /** Only its pages can resolve a thread. */
  async function resolve(repository: string, comment: number) {
    const cookies = new Map<string, string>();
    const visit = async (page: string, fields = undefined) => {
      const body = fields && new URLSearchParams({ ...fields, _csrf: cookies.get('_csrf') });
      const headers = { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') };
      const response = await fetch(url + page, {
        method: body ? 'POST' : 'GET',
        body,
        headers,
        redirect: 'manual',
      });
      for (const cookie of response.headers.getSetCookie()) cookies.set(...cookie.split(';')[0].split('='));
      if (response.status >= 400) throw new Error(`${page}: ${response.status}`);
    };
    await visit('/user/login');
    await visit('/user/login', { user_name: 'acme', password: PASSWORD });
    await visit('/');
    await visit(`/${repository}/issues/resolve_conversation`, {
      origin: 'timeline',
      action: 'Resolve',
      comment_id: comment,
    });
  }

  let count = 0;
  /** Makes `repository` the clone of a new one. It is private, unless `me` may not push to it. */
  async function push(repository, { canPush = true } = {}) {
    const name = `acme/shop${++count}`;
    const here = (as: string, route: string, body = undefined) =>
      api(as, route.replace(' ', ` /repos/${name}`), body);
    await api('acme', 'POST /user/repos', { name: `shop${count}`, private: canPush });
    await here('acme', 'PUT /collaborators/ana', { permission: 'write' });
    if (canPush) await here('acme', 'PUT /collaborators/me', { permission: 'write' });
    if (canPush) await here('acme', 'PUT /collaborators/stranger', { permission: 'read' });
    repository.git('push', '-q', `${url.replace('//', `//acme:${tokens.acme}@`)}/${name}.git`, 'main');
    repository.git('remote', 'add', 'origin', `${url}/${name}.git`);
    await vi.waitFor(() => here('acme', 'GET /branches/main'), 30_000);
    return { name, here };
  }

  async function host(repository, options = {}): Promise<ForgeUnderTest> {
    const { name, here } = await push(repository, options);
    stubEnvironment({ GITEA_SERVER_URL: url, GITEA_TOKEN: tokens.me });
    const labels = { bug: (await here('acme', 'POST /labels', { name: 'bug', color: '#ee0701' })).id };

    return {
      tokenVariable: 'GITEA_TOKEN',
      templatePath: '.gitea/pull_request_template.md',
      async addIssue({ title, body, isBug, isMine, comment, image }) {
        const more = { labels: isBug ? [labels.bug] : [], assignees: isMine ? ['me'] : [] };
        const { number, html_url } = await here('acme', 'POST /issues', { title, body, ...more });
        if (comment) await here('ana', `POST /issues/${number}/comments`, { body: comment });
        const form = new FormData();
        form.set('attachment', new Blob([image]), 'screen.png');
        if (image) await here('acme', `POST /issues/${number}/assets`, form);
        return { number, url: html_url };
      },
      closeIssue: (number) => here('acme', `PATCH /issues/${number}`, { state: 'closed' }),
      deleteIssue: (number) => here('acme', `DELETE /issues/${number}`),
      isClosed: async (number) => (await here('acme', `GET /issues/${number}`)).state === 'closed',
      async pull(number) {
        const { title, body, draft, head, base } = await here('acme', `GET /pulls/${number}`);
        const { content } = await api(
          'acme',
          `GET /repos/${head.repo.full_name}/contents/src/cart.js?ref=${encodeURIComponent(head.ref)}`,
        );
        return { title, body, draft, base: base.ref, owner: head.repo.owner.login, cart: atob(content) };
      },
      async comment(number, { by, text, line, isResolved }) {
        if (!line) return here(by, `POST /issues/${number}/comments`, { body: text });
        const comments = [{ path: 'src/cart.js', new_position: line, body: text }];
        const { id } = await here(by, `POST /pulls/${number}/reviews`, { event: 'COMMENT', comments });
        if (isResolved)
          await resolve(name, (await here(by, `GET /pulls/${number}/reviews/${id}/comments`))[0].id);
      },
      approve: (number) => here('ana', `POST /pulls/${number}/reviews`, { event: 'APPROVED', body: 'Good.' }),
      async check(number, context, passes, description) {
        const { head } = await here('acme', `GET /pulls/${number}`);
        await here('acme', `POST /statuses/${head.sha}`, {
          context,
          state: passes ? 'success' : 'failure',
          description,
        });
      },
      async merge(number) {
        const { title } = await here('acme', `GET /pulls/${number}`);
        await here('acme', `PATCH /pulls/${number}`, { title: title.replace('WIP: ', '') });
        // It first checks in the background whether the branch can be merged.
        await vi.waitFor(() => here('acme', `POST /pulls/${number}/merge`, { Do: 'merge' }), {
          timeout: 60_000,
          interval: 500,
        });
      },
    };
  }
  async function stop() {
    server.kill('SIGKILL');
    await ended;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  return { url, tokens, push, host, stop };
}

import { chmodSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { environmentAccess } from '../../src/forge/access';
import { Forge } from '../../src/forge/forge';
import { hostOnGitLab, PROJECT } from '../support/forges/gitlab';
import { Refusal, TOKEN } from '../support/forges/gitlab-server';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { findTool } from '../support/tools';

const glab = findTool('glab');

async function open() {
  const repository = makeRepository({ 'src/cart.js': '' });
  const hosted = await hostOnGitLab(repository);
  const forge = new Forge(repository.root, environmentAccess());
  const home = await forge.home();
  const client = await forge.connect(home.host, { signIn: 'required' });
  const create = (body = '') =>
    client.pulls.create(
      { home, source: home, branch: 'main', base: 'main' },
      { title: 'T', body, draft: true },
    );
  return { ...hosted, home, client, create };
}

test('no line of a description is a quick action, and a path stays as it is', async () => {
  const { create } = await open();
  expect(await create('/merge\r\nA\r/close now\n/usr/bin/env')).toMatchObject({
    state: 'open',
    title: 'T',
    body: '\\/merge\nA\n\\/close now\n/usr/bin/env',
  });
});

test('each kind of refusal is told in GitLab’s words, with the next step', async () => {
  const { gitlab, client, home, create } = await open();
  await create();
  await expect(create()).rejects.toThrow('refused the request: Another open merge request already exists');
  for (const [reply, message] of [
    [
      new Refusal(403, { error: 'insufficient_scope', error_description: 'It needs more.' }),
      /It needs more\. Set GITLAB_TOKEN.*scope api/,
    ],
    [new Refusal(429, {}, { 'retry-after': '600' }), /Try again in 10 minutes/],
    ['<html>Sign in</html>', /did not answer as GitLab does/],
    ['', /did not answer as GitLab does/],
  ]) {
    gitlab.route('GET /projects/:id/issues', () => reply);
    await expect(client.issues.page(home, { words: [], labels: [] }, 1)).rejects.toThrow(message);
  }
  gitlab.close();
  await expect(client.login()).rejects.toThrow(/could not be reached/);
});

test.skipIf(!glab)('GitLab’s own client knows every field that the stand-in sends', async () => {
  const { gitlab, addIssue, comment, create } = await open();
  await addIssue({ title: 'Rounding', body: 'A cent', isBug: true, isMine: true, comment: 'Again.' });
  await create('Text');
  await comment(1, { by: 'ana', text: 'Why?', line: 3, isResolved: true });
  const { host } = new URL(gitlab.url);
  const folder = scratchFolder('glab-');
  const account = `{ token: ${TOKEN}, api_protocol: http, api_host: "${host}" }`;
  writeFiles(folder, {
    'config.yml': `check_update: false\ntelemetry: false\nhost: stand-in.invalid\nhosts: { stand-in.invalid: ${account} }`,
  });
  chmodSync(`${folder}/config.yml`, 0o600);
  // Whatever else it might ask for meets a server that hangs up.
  const env = {
    GLAB_CONFIG_DIR: folder,
    HOME: folder,
    PATH: process.env.PATH,
    HTTPS_PROXY: process.env.OLLAMA_HOST,
  };
  const read = async (...words: string[]) =>
    JSON.parse(
      (await execa(glab, [...words, '--output', 'json'], { env, extendEnv: false, cwd: folder })).stdout,
    );
  const sent = async (path: string) => {
    const headers = { 'private-token': TOKEN };
    return (await fetch(`${gitlab.url}/api/v4/projects/1/${path}`, { headers })).json();
  };
  expect(await read('issue', 'list', '-R', PROJECT, '--label', 'bug')).toMatchObject(await sent('issues'));
  expect(await read('issue', 'view', '1', '-R', PROJECT, '--comments', '--system-logs')).toMatchObject({
    Notes: await sent('issues/1/notes'),
  });
  expect(await read('mr', 'view', '1', '-R', PROJECT, '--comments')).toMatchObject({
    ...(await sent('merge_requests/1')),
    Discussions: await sent('merge_requests/1/discussions'),
  });
});

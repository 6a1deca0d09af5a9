import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { discardJob } from '../../src/app/jobs/discard';
import { fetchScreenshots } from '../../src/app/tracker/images';
import { IMAGE_LIMITS } from '../../src/domain/image';
import { environmentAccess } from '../../src/forge/access';
import { Forge } from '../../src/forge/forge';
import { accessTo } from '../../src/forge/issues/images';
import { withPublicServers } from '../../src/forge/servers';
import { Store } from '../../src/store/store';
import { runCli } from '../support/cli';
import { png } from '../support/images';
import { CART_ISSUE, commandLineFor, openTestProject } from '../support/project';
import { scratchFolder, writeFiles } from '../support/repository';

const ORIGIN = { host: '127.0.0.1', owner: 'acme', repository: 'shop', number: 1, url: '' };

async function serve(answer: http.RequestListener) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push([request.url, request.headers.authorization]);
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** An Enterprise server's uploads, and another server that it redirects to. */
async function serveUploads() {
  const stranger = await serve((_, response) => response.end(png()));
  const forge = await serve(({ url }, response) => {
    const name = url.split('/').at(-1);
    const location = { moved: '/media/1', away: `${stranger.url}/1`, loop: url }[name];
    if (location) response.writeHead(302, { location }).end();
    else if (name === 'gone') response.writeHead(404).end();
    else if (name === 'broken') response.destroy();
    else if (name === 'page') response.writeHead(200, { 'content-type': 'image/png' }).end('<html>');
    else if (name === 'endless') response.write(Buffer.concat([png(), Buffer.alloc(IMAGE_LIMITS.bytes)]));
    else response.writeHead(200, { 'content-type': 'text/plain' }).end(png(2, 2, Number(name)));
  });
  vi.stubEnv('GITHUB_API_URL', `${forge.url}/api/v3`).stubEnv('GITHUB_TOKEN', 'secret');
  onTestFinished(() => void vi.unstubAllEnvs());
  const shown = (...names) =>
    names.map((name) => `![](${forge.url}/user-attachments/assets/${name})`).join('\n');
  const fetch = (body: string, origin = ORIGIN) =>
    fetchScreenshots(
      { forge: new Forge('', environmentAccess()) },
      { title: 'T', body, comments: [], origin },
      IMAGE_LIMITS.count,
    );
  return { forge, stranger, shown, fetch };
}

test.each([
  ['https://github.com/user-attachments/assets/1-a', 'token'],
  ['https://github.com/acme/shop/assets/7/1-a', 'token'],
  ['https://github.com/acme/private/raw/main/plan.png', 'anonymous'],
  ['https://private-user-images.githubusercontent.com/1/a.png?jwt=b', 'anonymous'],
  ['https://github-production-user-asset-6210df.s3.amazonaws.com/1/a.png', 'anonymous'],
  ['https://github-production-user-asset-000000.s3.amazonaws.com/1/a.png', 'none'],
  ['http://github.com/user-attachments/assets/1-a', 'none'],
  ['https://github.com:8443/user-attachments/assets/1-a', 'none'],
  ['https://github.com.example.invalid/user-attachments/assets/1-a', 'none'],
  ['https://me@github.com/user-attachments/assets/1-a', 'none'],
])('for github.com, %s is %s', (address, access) => {
  expect(accessTo(withPublicServers([])[0], new URL(address))).toBe(access);
});

test('screenshots come only from the forge, the token goes only to uploads, and each failure is a notice', async () => {
  const { forge, stranger, shown, fetch } = await serveUploads();
  const { images, notices } = await fetch(
    `${shown('moved', 'away', 'gone', 'page', 'endless', 'loop', 'broken', 'moved')} ![](${stranger.url}/2) ![](a.png)`,
  );
  expect(images).toEqual([
    { name: 'Screenshot 1', mediaType: 'image/png', data: png(2, 2, 1).toString('base64') },
  ]);
  expect(notices).toEqual([
    'Screenshot 2 was not fetched: it is not on a host of 127.0.0.1.',
    'Screenshot 3 could not be fetched: 127.0.0.1 answered 404.',
    'Screenshot 4 is not a PNG, JPEG, GIF or WebP image.',
    'Screenshot 5 is larger than 3.5 MB.',
    'Screenshot 6 could not be fetched: it is redirected too often.',
    'Screenshot 7 could not be fetched: connection closed.',
    'Screenshot 8 was not fetched: it is not on a host of 127.0.0.1.',
    'Screenshot 9 was not fetched: it is not on a host of 127.0.0.1.',
  ]);
  expect(stranger.requests).toEqual([]);
  expect(forge.requests).toContainEqual(['/user-attachments/assets/moved', 'token secret']);
  expect(forge.requests).toContainEqual(['/media/1', undefined]);
});

test('too many screenshots, a local issue’s and an unnamed server’s are told of', async () => {
  const { forge, shown, fetch } = await serveUploads();
  expect((await fetch(shown(1), null)).notices).toEqual([expect.stringContaining('Skipped 1 linked image')]);
  expect((await fetch(shown(1), { ...ORIGIN, host: 'example.invalid' })).notices).toEqual([
    expect.stringContaining('not a configured server'),
  ]);
  expect(forge.requests).toEqual([]);
  const { images, notices } = await fetch(shown(...Array(14).keys()));
  expect(images).toHaveLength(6);
  expect(notices).toEqual(['Skipped 8 more screenshots: a job can have at most 6 images.']);
});

test('an image is stored once, and goes with the last that has it attached', () => {
  const store = new Store(path.join(scratchFolder(), 'store.sqlite'));
  onTestFinished(() => store.close());
  const issue = ['issue', store.issues.add({ title: 'T', body: '' }).id];
  for (const name of ['a.png', 'again.png'])
    store.images.attach(['draft', 'fix'], { name, mediaType: 'image/png', data: 'AAAA' });
  store.images.copy(['draft', 'fix'], issue);
  store.images.detach(['draft', 'fix']);
  const [{ id }, ...others] = store.images.list(issue);
  expect([store.images.find(id), others]).toEqual([{ mediaType: 'image/png', data: 'AAAA' }, []]);
  store.issues.remove(issue[1]);
  expect(store.images.find(id)).toBeUndefined();
});

test('the images of a comment and of --image reach a model that can see, and another says that it cannot', async () => {
  const { shown } = await serveUploads();
  const opened = await openTestProject({
    models: { 'stand-in': { vision: true, window: 32_768 }, blind: {} },
  });
  const { project, queue, settle, requestsFor, home } = opened;
  const draft = { origin: ORIGIN, comments: [{ body: shown(1, 'gone') }] };
  const blind = await settle((await queue(CART_ISSUE, { model: 'ollama:blind' }, draft)).id);
  expect(blind.job.work.intake.notices).toEqual([
    'Screenshot 2 could not be fetched: 127.0.0.1 answered 404.',
  ]);
  expect(blind.attempts[0].notices).toEqual(['This model cannot read images.']);

  writeFiles(home, { 'shot.jpg': png(2, 2, 9), 'notes.png': 'text' });
  const fix = (name: string) =>
    runCli(['fix', '--issue', blind.job.issueId, '--image', path.join(home, name)], commandLineFor(opened));
  expect(await fix('notes.png')).toMatchObject({
    exitCode: 2,
    json: { error: expect.stringContaining('notes.png is not a PNG') },
  });
  const { json } = await fix('shot.jpg');
  const sent = [png(2, 2, 9), png(2, 2, 1)].map((bytes) => bytes.toString('base64'));
  expect(requestsFor('plan').map(({ body }) => body.messages.flatMap(({ images = [] }) => images))).toEqual([
    [],
    sent,
  ]);
  expect(JSON.stringify(project.store.jobs.get(json.job))).not.toContain(sent[0]);

  const [own, shared] = project.store.images.list(['job', json.job]);
  await discardJob(project, json.job);
  expect([own, shared].map(({ id }) => project.store.images.find(id)?.data)).toEqual([undefined, sent[1]]);
});

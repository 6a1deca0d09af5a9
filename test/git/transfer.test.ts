import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fetchBranch, followedBranch, pushBranch } from '../../src/git/transfer';
import { addGitHubRemote } from '../support/github/remote';
import { makeRepository } from '../support/repository';

/** git's own HTTP server, which lets in one token. */
async function serveGit(bare: string, token: string) {
  const logins: string[] = [];
  const server = http.createServer(async (request, response) => {
    const login = atob(request.headers.authorization?.split(' ')[1] ?? '');
    logins.push(login);
    if (login !== `x-access-token:${token}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const [PATH_INFO, QUERY_STRING] = request.url.split('?');
    const cgi = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const access = { GIT_PROJECT_ROOT: path.dirname(bare), GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'me' };
    const backend = spawn('git', ['http-backend'], { env: { ...process.env, ...cgi, ...access } });
    request.pipe(backend.stdin);
    const reply = await buffer(backend.stdout);
    response.writeHead(200, { 'content-type': /Content-Type: (\S+)/.exec(reply.toString())[1] });
    response.end(reply.subarray(reply.indexOf('\r\n\r\n') + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, address: `${origin}/${path.basename(bare)}`, logins };
}

test('where git has no credentials it uses the token, for the token’s own server only', async () => {
  for (const name of ['GIT_ASKPASS', 'SSH_ASKPASS']) vi.stubEnv(name, '');
  const repository = makeRepository({ 'a.txt': 'a' });
  repository.git('config', 'credential.helper', '');
  const remote = addGitHubRemote(repository);
  const [ours, other] = [await serveGit(remote.bare(), 'token'), await serveGit(remote.bare(), 'token')];
  const login = { origin: ours.origin, token: 'token' };
  const commit = repository.commit();

  await expect(pushBranch(repository.root, { address: other.address, login }, commit, 'fix')).rejects.toThrow(
    /could not push fix/,
  );
  expect(new Set(other.logins)).toEqual(new Set(['']));

  const end = { address: ours.address, login };
  expect(await fetchBranch(repository.root, end, 'fix', 'refs/fetched')).toBeUndefined();
  await pushBranch(repository.root, end, commit, 'fix');
  expect(await fetchBranch(repository.root, end, 'fix', 'refs/fetched')).toBe(commit);
});

test('the followed branch is that of the remote asked about', async () => {
  const repository = makeRepository({ 'a.txt': 'a' });
  addGitHubRemote(repository);
  repository.git('checkout', '-q', '-b', 'mine');
  expect(await followedBranch(repository.root, 'origin')).toBeUndefined();
  repository.git('push', '-q', '-u', 'origin', 'mine:release/2');
  expect(await followedBranch(repository.root, 'origin')).toBe('release/2');
  expect(await followedBranch(repository.root, 'upstream')).toBeUndefined();
});

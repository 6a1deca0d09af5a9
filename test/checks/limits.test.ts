import { fork } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { build } from 'esbuild';
import { describe, expect, test, vi } from 'vitest';
import { nodeOptions } from '../../esbuild.mjs';
import { scratchFolder } from '../support/repository';
import { nodeProject, nodeTest, project } from './support';

const FIXED = { 'src/add.js': 'export const add = (a, b) => a + b;\n' };
const limit = (timeLimitSeconds: number) => ({ '.fixwright.json': JSON.stringify({ timeLimitSeconds }) });
const soon = (check: () => void) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

/** A script that never exits and starts a child, in a group of its own, that holds a port for as long as it lives. */
function lingerer() {
  const file = path.join(scratchFolder(), 'port');
  const child = `process.on('SIGINT', () => {});
    const server = net.createServer().listen(0, '127.0.0.1', () => fs.writeFileSync(${JSON.stringify(file)}, '' + server.address().port));`;
  const isAlive = () =>
    new Promise((resolve) => {
      const socket = net.connect(Number(readFileSync(file, 'utf8')), '127.0.0.1');
      socket.on('error', () => resolve(false)).on('connect', () => resolve(Boolean(socket.destroy())));
    });
  return {
    code: `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(child)}], { detached: true, stdio: 'inherit' });`,
    started: () => soon(async () => expect(existsSync(file) && (await isAlive())).toBe(true)),
    ended: () => soon(async () => expect(await isAlive()).toBe(false)),
  };
}

describe.concurrent('limits', { timeout: 240_000 }, () => {
  test(
    'a script that starts a child and never exits is timed out, child and all',
    { tags: 'slow' },
    async () => {
      const { code, ended } = lingerer();
      const { commit, prove } = await project({
        ...nodeProject('node run.cjs'),
        ...limit(3),
        'run.cjs': code,
      });
      expect(await prove(commit(FIXED))).toMatchObject({
        result: 'unverified',
        reason: expect.stringContaining('timed out'),
      });
      await ended();
    },
  );

  test('cancelling ends the command and its children', async () => {
    const { code, started, ended } = lingerer();
    const { commit, job } = await project({ ...nodeProject('node run.cjs'), 'run.cjs': code });
    const cancel = new AbortController();
    const proving = job(cancel.signal).prove(commit(FIXED));
    await started();
    cancel.abort();
    await expect(proving).rejects.toThrow(/aborted/);
    await ended();
  });

  test('a command ends when the process that wanted it is killed', async () => {
    const { code, started, ended } = lingerer();
    const folder = scratchFolder();
    const order = { command: [process.execPath, '-e', code], folder, env: {}, milliseconds: 80_000 };
    const supervise = path.resolve('src/checks/process/supervise.ts');
    await build({
      ...nodeOptions,
      define: { BUNDLE_FOLDER: JSON.stringify(BUNDLE_FOLDER) },
      stdin: {
        contents: `require(${JSON.stringify(supervise)}).supervise(${JSON.stringify(order)}, new AbortController().signal, () => {});`,
        resolveDir: folder,
      },
      outfile: path.join(folder, 'host.cjs'),
    });
    const host = fork(path.join(folder, 'host.cjs'), { execArgv: [] });
    await started();
    host.kill('SIGKILL');
    await ended();
  });

  test('a command finds stdin closed, and its output is bounded', async () => {
    const code =
      "require('fs').readFileSync(0); console.log('first'); console.log('line\\n'.repeat(4e6)); console.log('last');";
    const { base, prover } = await project({ ...nodeProject('node run.cjs'), 'run.cjs': code });
    const [run] = await prover.runTests(base, ['run.cjs']);
    expect(run.ending).toBe('passed');
    expect(run.output.length).toBeLessThan(61_000);
    expect([run.output.slice(0, 5), run.output.slice(-4)]).toEqual(['first', 'last']);
  });

  test('a change that makes the tests hang has failed', { tags: 'slow' }, async () => {
    const { commit, prove } = await project({ ...nodeProject('node src/add.js'), ...limit(6), ...FIXED });
    expect(await prove(commit({ 'src/add.js': 'setInterval(() => {}, 1000);\n' }))).toMatchObject({
      result: 'failed',
      reason: expect.stringContaining('timed out'),
    });
  });

  test(
    'a failure is not put down to the base if the base was too slow to show it',
    { tags: 'slow' },
    async () => {
      const { commit, prove } = await project({
        ...nodeProject(),
        ...limit(4),
        'src/add.js': 'export const add = (a, b) => a - b;\n',
        'test/add.test.js': nodeTest(
          "test('slow', () => (add(1, 2) === 3 ? assert.fail() : new Promise((done) => setTimeout(done, 2_400_000))));\n" +
            "test('zero', () => assert.equal(add(1, 0), 1));",
        ),
      });
      expect(await prove(commit(FIXED))).toMatchObject({
        result: 'unverified',
        parts: { slow: 'undecided' },
      });
    },
  );

  test(
    'a run that is only somewhat slower than on the base is not taken for a hang',
    { tags: 'slow' },
    async () => {
      const waits = (milliseconds) => ({
        'run.cjs': `setTimeout(() => console.log('1 check holds'), ${milliseconds});`,
      });
      const { commit, prove } = await project({
        ...nodeProject('node run.cjs'),
        ...limit(6),
        ...waits(4000),
      });
      expect(await prove(commit(waits(7000)))).toMatchObject({ result: 'unverified', failures: [] });
    },
  );

  test('a suite that takes too long gives a partial proof that says so', async () => {
    const { commit, prove } = await project({
      ...nodeProject(),
      ...limit(6),
      'test/add.test.js': nodeTest("test('sums', () => assert.equal(add(1, 2), 3));"),
      'test/slow.test.js': nodeTest(
        "test('slow', () => new Promise((done) => setTimeout(done, 2_400_000)));",
        '',
      ),
    });
    const proof = await prove(commit(FIXED), { relatedTests: ['test/add.test.js'] });
    expect(proof).toMatchObject({
      parts: { sums: expect.any(String) },
      caveats: [expect.stringMatching(/^Partial: `node --test` timed out/)],
    });
    // A runner that is stopped does not always say that the quick file had ended.
    expect(`${proof.result}: ${proof.reason}`).toMatch(
      /^(tests-pass: .*1 of 2 test files ran|unverified: No test file finished in time)/,
    );
  });
});

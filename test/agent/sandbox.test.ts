import { once } from 'node:events';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { pathRulesFor } from '../../src/checks/sandbox/access';
import { findSandbox } from '../../src/checks/sandbox/sandbox';
import { chainOf } from '../support/chains';
import { CART_FIX, CART_ISSUE, openTestProject } from '../support/project';
import { scratchFolder, writeFiles } from '../support/repository';
import { calls, promptOf, resultsIn } from '../support/script';
import { check, HEADER, TESTED_SHOP } from '../support/tested-shop';
import { findTool } from '../support/tools';

const bubblewrap = process.platform === 'linux' && findTool('bwrap', 'bubblewrap');
const run = (command) => ['run', { command }];
const script = (code) => run(`node -e "${code}"`);

async function serverOnThisMachine() {
  const server = http.createServer((_request, response) => response.end('reached'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

async function open(options, request = {}) {
  const home = scratchFolder('user-');
  writeFiles(home, { '.ssh/id_test': 'hunter-two' });
  vi.stubEnv('HOME', home);
  vi.stubEnv('PATH', [path.dirname(bubblewrap), process.env.PATH].join(path.delimiter));
  onTestFinished(() => void vi.unstubAllEnvs());
  const opened = await openTestProject(options);
  const finish = async () => {
    let view = await opened.start(CART_ISSUE, request);
    if (view.job.cursor.stage === 'approval') view = await opened.act(view, { type: 'approve' });
    return opened.act(view, { type: 'allowCommands', allow: 'job' });
  };
  return { ...opened, user: home, finish };
}

test('without the program, the reason says how to get one', async () => {
  vi.stubEnv('PATH', scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const { missing = 'Seatbelt' } = await findSandbox(scratchFolder(), 'auto');
  expect(missing).toMatch(
    { linux: /install bubblewrap/, darwin: /Seatbelt/, win32: /WSL/ }[process.platform],
  );
});

test.skipIf(process.platform === 'win32')(
  'the user’s linked programs can be read, and the worktree’s own stay writable',
  async () => {
    const home = scratchFolder('user-');
    const links = {
      'links/pnpm': 'tools/node_modules/pnpm/bin/pnpm.cjs',
      'links/mvn': 'opt/maven/bin/mvn',
      'links/single': 'Downloads/single',
      'links/notes': 'private/notes',
      'job/links/planted': 'private/program',
    };
    for (const [link, target] of Object.entries(links)) {
      writeFiles(home, { [target]: '', [`${path.dirname(link)}/.keep`]: '' });
      if (target !== 'private/notes') chmodSync(path.join(home, target), 0o755);
      symlinkSync(path.join(home, target), path.join(home, link));
    }
    vi.stubEnv('HOME', home);
    vi.stubEnv('PATH', ['links', 'job/links'].map((name) => path.join(home, name)).join(path.delimiter));
    onTestFinished(() => void vi.unstubAllEnvs());
    const job = path.join(home, 'job');
    const programs = path.join(job, 'links');
    const places = await pathRulesFor(
      { folder: job, writable: [job], readable: [], programs },
      scratchFolder(),
    );
    const read = places.filter((place) => place.mode === 'read' && place.path.startsWith(home));
    expect(read.map((place) => path.relative(home, place.path)).sort()).toEqual([
      'Downloads/single',
      'opt/maven',
      'tools/node_modules',
    ]);
  },
);

describe.skipIf(!bubblewrap)('in a real sandbox', () => {
  test('a model’s command runs unasked, and reaches only its own files and servers', async () => {
    const url = await serverOnThisMachine();
    const opened = await open(
      {
        files: {
          ...TESTED_SHOP,
          '.gitignore': '.env\nplanted\n',
          '.fixwright.json': '{ "timeLimitSeconds": 6 }',
        },
        models: { 'stand-in': { parameters: 32e9, window: 32768 } },
        answers: {
          code: [
            () =>
              calls(
                run(
                  `cat ${opened.user}/.ssh/id_test ${opened.repository.root}/.env; ls ${opened.project.stateFolder}`,
                ),
                run(`touch planted ${opened.user}/new ${opened.repository.root}/new; echo x >> .git/config`),
                script(`fetch('${url}').then((r) => r.text()).then(console.log)`),
                script(
                  "const s = require('http').createServer((q, r) => r.end('own')).listen(0, async () => { console.log(await (await fetch('http://localhost:' + s.address().port)).text()); s.close(); })",
                ),
                run('yes | head -c 100000000'),
                run('sleep 600'),
                run("sed -i 's/item.price/& * item.quantity/' src/cart.js && git diff --stat"),
              ),
            'Done.',
            calls(['test']),
            'Done.',
          ],
        },
      },
      { chain: chainOf({ role: 'coder' }) },
    );
    opened.repository.write({ '.env': 'A=hunter-two' });
    const { job, changes } = await opened.finish();
    const [read, wrote, outside, own, flood, endless, edited] = resultsIn(opened.requestsFor('code')[1]);

    expect(read).toContain('id_test: No such file');
    expect(read).not.toMatch(/hunter-two|store\.sqlite/);
    expect(wrote.match(/Read-only file system/g)).toHaveLength(2);
    const worktree = opened.project.worktreeOf(job).folder;
    for (const file of [`${opened.user}/new`, `${opened.repository.root}/new`, `${worktree}/planted`])
      expect(existsSync(file)).toBe(false);
    expect(outside).toContain('ECONNREFUSED');
    expect(own).toBe('It succeeded.\nown');
    expect(flood).toMatch(/^It succeeded[^]{1,20000}$/);
    expect(endless).toContain('It did not end, and was stopped.');
    expect(edited).toMatch(/It changed src\/cart\.js\.[^]*1 file changed/);
    expect(resultsIn(opened.requestsFor('code')[2])[0]).toContain('You have not tested');
    expect(resultsIn(opened.requestsFor('code')[3])).toEqual(['1 passed, 0 failed, 0 skipped.']);
    expect([job.status, job.work.sandbox, changes.length]).toEqual(['ready', { state: 'on' }, 1]);
  });

  test('a job goes from the issue to Proven by tools alone, in 8K', async () => {
    const content = HEADER + check('counts quantities', '[{ price: 2, quantity: 3 }]', 6);
    const { finish, requestsFor } = await open({
      files: TESTED_SHOP,
      answers: {
        test: [
          calls(
            ['write', { path: 'test/quantity.test.js', content }],
            ['edit', { path: 'src/link.js', old: '_top', new: '_self' }],
          ),
          'Written.',
        ],
        code: [
          calls(
            ['write', { path: 'test/quantity.test.js', content: '' }],
            ['edit', { path: 'src/cart.js', old: 'item.price', new: 'item.price * item.quantity' }],
            ['test'],
          ),
          'I multiplied:\n```js\nexport function cartTotal(items) {}\n```',
        ],
        review: [calls(run('rm -r src')), {}],
      },
    });
    const { job, changes } = await finish();
    expect(resultsIn(requestsFor('code')[1])).toEqual([
      expect.stringContaining('judges your change'),
      'Edited src/cart.js at line 3.',
      '2 passed, 0 failed, 0 skipped.',
    ]);
    expect(changes.map(({ path }) => path)).toEqual(['src/cart.js', 'test/quantity.test.js']);
    expect(job.work).toMatchObject({ proof: { result: 'proven' }, sandbox: { state: 'on' } });
    expect(promptOf(requestsFor('code')[0])).toContain('Its writer adds: Written.');
  });

  const needing = (url) => `${HEADER}test('reaches the service', () => fetch('${url}'));\n`;
  const chain = chainOf({ role: 'coder' }, { role: 'verify' });

  test('tests that pass only outside run there, and the job says so', { tags: 'slow' }, async () => {
    const files = { ...TESTED_SHOP, 'test/cart.test.js': needing(await serverOnThisMachine()) };
    const { job } = await (await open({ files }, { chain })).finish();
    expect(job.work.sandbox).toEqual({
      state: 'partial',
      reason: expect.stringContaining('reaches the service'),
    });
    expect(job.work.proof.result).toBe('tests-pass');
  });

  test('a test that only the sandbox fails is never excused as an old failure', async () => {
    const files = {
      ...TESTED_SHOP,
      'test/more.test.js': TESTED_SHOP['test/cart.test.js'],
      'test/zone.test.js': needing(await serverOnThisMachine()),
    };
    const { job } = await (await open({ files, answers: { code: CART_FIX } }, { chain })).finish();
    expect(job.work).toMatchObject({
      sandbox: { state: 'on' },
      proof: { result: 'unverified', reason: expect.stringContaining('only outside the sandbox') },
    });
  });
});

import { expect, onTestFinished, test } from 'vitest';
import { ADDING } from '../app/stacks/support';
import { runCli } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { SHOP } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { script } from '../support/script';

const MODEL = ['--model', 'ollama:stand-in'];

test(
  'a stack is made from a file, waits at its pause and its gate, and lands',
  { tags: 'slow' },
  async () => {
    const repository = makeRepository(SHOP);
    const server = await startModelServer({
      reply: script(['src/cart.js'], { ...ADDING, chat: 'In src/cart.js:1.' }),
    });
    onTestFinished(() => server.close());
    const home = scratchFolder();
    const tasks =
      '# Billing\r\n---\r\nPause: rates\r\n---\r\nAdd tax\r\nBeside `cartTotal` in src/cart.js.\r\n';
    writeFiles(home, {
      'config.json': '{ "embedder": "none" }',
      'tasks.txt': Buffer.from(`\ufeff${tasks}`, 'utf16le'),
    });
    const options = { cwd: repository.root, env: { OLLAMA_HOST: server.url, FIXWRIGHT_HOME: home } };
    const stack = (...args: string[]) => runCli(['stack', ...args], options);

    const { stack: id } = (await stack('new', '--tasks', `${home}/tasks.txt`)).json;
    const paused = await stack('run', id, ...MODEL);
    expect(paused).toMatchObject({
      exitCode: 3,
      json: { name: 'Billing', entries: [{ state: 'by-hand' }, { state: 'ahead' }] },
    });
    expect(await stack('land', id)).toMatchObject({
      exitCode: 2,
      json: { error: expect.stringContaining('You are working by hand') },
    });

    writeFiles(paused.json.worktree, { 'rates.txt': '20\n' });
    expect(await stack('run', id, ...MODEL)).toMatchObject({
      exitCode: 3,
      json: { entries: [{ state: 'done' }, { state: 'waiting' }] },
    });
    expect(await stack('run', id, ...MODEL, '--yes')).toMatchObject({
      exitCode: 0,
      json: {
        state: 'ready',
        entries: [{}, { branch: 'billing-2', files: [{ path: 'src/tax.js', added: 3 }] }],
      },
    });
    expect((await stack('land', id)).json).toMatchObject({
      landed: true,
      paths: ['rates.txt', 'src/tax.js'],
    });
    expect(repository.git('status', '--porcelain')).toBe('');
    expect(repository.read('rates.txt')).toBe('20\n');
    expect((await stack('ask', id, 'Where is cartTotal?', ...MODEL)).json.citations).toEqual([
      { path: 'src/cart.js', start: 1, end: 1 },
    ]);
  },
);

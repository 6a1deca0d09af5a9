import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { listToolRows, viewToolUse } from '../../src/app/jobs/view';
import { runCli, spawnCli } from '../support/cli';
import { checkoutState, commandLineFor, openTestProject } from '../support/project';

const call = (name: string, input: object) => ({ calls: [{ name, input }] });
const MULTIPLY = call('edit', {
  path: 'src/cart.js',
  old: 'item.price;',
  new: 'item.price * item.quantity;',
});
const lastMessage = ({ messages }) => messages.at(-1).content;

test(
  'a job is watched, told something from another terminal, and asked about',
  { tags: 'slow' },
  async () => {
    const tell = async (text: string) =>
      expect(await runCli(['instruct', job.id, text], options)).toMatchObject({ exitCode: 0 });
    const opened = await openTestProject({
      answers: {
        code: [
          () => tell('Keep the loop').then(() => call('read', { path: 'src/missing.js' })),
          MULTIPLY,
          'Done.',
        ],
        chat: [
          call('read', { path: 'src/cart.js' }),
          'It multiplies at `src/cart.js:3`, not src/cart.js:99.',
        ],
      },
    });
    const { project, start, requestsFor, prompts, repository } = opened;
    const options = commandLineFor(opened);
    const { job } = await start();
    expect((await runCli(['ask', job.id, 'Why?'], options)).json.error).toContain('no finished change');

    const { json, stderr } = await runCli(['resume', job.id, '--approve'], options);
    expect(stderr.split('\n').filter((line) => /Read src|Edit src/.test(line))).toEqual([
      expect.stringMatching(/^ {2}✗ Read src\/missing.js: .*src\/missing.js/),
      '  ✓ Edit src/cart.js: +1 −1',
    ]);
    expect(lastMessage(requestsFor('code')[1])).toContain('Keep the loop');
    expect(json.instructions).toEqual([{ text: 'Keep the loop', read: true }]);

    const [, edit] = listToolRows(project, job.id);
    expect(listToolRows(project, job.id, edit.callId)).toEqual([edit]);
    expect(viewToolUse(project, job.id, edit).result.diff).toContain('+  for (const item of items)');
    expect(() => viewToolUse(project, 'another job', edit)).toThrow('no longer stored');

    const before = [project.store.jobs.get(job.id), checkoutState(repository)];
    const answer = await spawnCli(['ask', job.id, 'Where does it multiply?'], options);
    expect(answer.stdout).toContain('Not in the repository: src/cart.js:99');
    for (const part of [
      'ignores quantities',
      'Keep the loop',
      '1. Correct it',
      '+  for (const',
      "review's verdict",
    ])
      expect(prompts('chat')[0]).toContain(part);
    expect(requestsFor('chat')[0].tools).toEqual(['read', 'search', 'callers']);
    expect(lastMessage(requestsFor('chat')[1])).toContain('item.price * item.quantity');
    expect(project.store.questions.list(job.id)).toMatchObject([
      { question: 'Where does it multiply?', ending: 'answered' },
    ]);
    expect([project.store.jobs.get(job.id), checkoutState(repository)]).toEqual(before);

    project.store.instructions.add(job.id, 'Round it too');
    expect((await spawnCli(['resume', job.id], options)).stderr).toMatch(
      /before a model read this: Round it too\n.*--request-changes/,
    );
  },
);

// The `script` of util-linux gives the command line a real terminal.
test.runIf(process.platform === 'linux')(
  'a line typed at a terminal reaches the model, and never a prompt',
  async () => {
    let screen = '';
    const shows = (text: string) => expect.poll(() => screen, { timeout: 60_000 }).toContain(text);
    const type = (keys: string) => void terminal.stdin.write(keys);
    const opened = await openTestProject({
      settings: { sandbox: 'off' },
      answers: {
        code: [
          async () => {
            type('Keep the loop\r');
            await shows('Sent.');
            type('1 more');
            await shows('1 more');
            return MULTIPLY;
          },
          call('run', { command: 'git --version' }),
          'Done.',
        ],
      },
    });
    const { job } = await opened.start();
    const command = `"${process.execPath}" "${path.resolve('dist/cli.js')}" resume ${job.id} --approve`;
    const terminal = execa(
      'script',
      ['-qec', command, '/dev/null'],
      commandLineFor(opened, { sandbox: 'off' }),
    );
    terminal.stdout.on('data', (chunk) => (screen += chunk));

    await shows('First send your line');
    expect(screen).toContain('The model has read: Keep the loop');
    type(' thing\r');
    await shows('Allow it?');
    type('3\r');
    await terminal;
    expect(opened.project.store.instructions.list(job.id)).toMatchObject([
      { text: 'Keep the loop', isRead: true },
      { text: '1 more thing', isRead: true },
    ]);
    expect(screen).toMatch(/✗ Run git --version: .*has not allowed/);
  },
);

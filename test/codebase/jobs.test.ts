import path from 'node:path';
import { expect, test } from 'vitest';
import { previewDelivery } from '../../src/app/delivery/deliver';
import { servePulls } from '../support/github/pulls';
import { useGitHub } from '../support/github/server';
import { CART_FIX, checkoutState, openTestProject } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { edit, script } from '../support/script';
import { check, HEADER, TESTED_SHOP } from '../support/tested-shop';

const [PYTHON, QUOTED] = ['src/größe 计算.py', "it's.ts"];
const CHANGED = [QUOTED, 'src/cart.js', PYTHON];

test(
  'a job opened in a subfolder stays in its repository, keeps odd names, and delivers no reasoning',
  { tags: 'slow' },
  async () => {
    const answers = {
      code:
        CART_FIX +
        edit(PYTHON, '    return 1', '    return 2') +
        edit(QUOTED, 'export const a = 1;', 'export const a = 2;'),
    };
    const play = script(CHANGED, answers);
    const reasoning = async (request) =>
      `<think>A musing. {"summary":"A musing"}</think>\n${await play(request)}`;
    const { open, repository: other } = await openTestProject({
      files: { ...TESTED_SHOP, 'test/cart.test.js': `${HEADER}test('the other', () => {});\n` },
      answers: Object.fromEntries(
        ['summarise', 'diagnose', 'plan', 'code', 'review'].map((name) => [name, reasoning]),
      ),
    });
    const repository = makeRepository(
      {
        ...TESTED_SHOP,
        [PYTHON]: 'def volume():\n    return 1\n',
        [QUOTED]: 'export const a = 1;\n',
        'test/cart.test.js': HEADER + check('bulk orders', '[{ price: 1, quantity: 9 }]', 9),
      },
      { root: path.join(scratchFolder(), 'my project') },
    );
    servePulls(await useGitHub(), repository);
    const untouched = checkoutState(other);
    const { project, approved, act } = await open({}, path.join(repository.root, 'src'));

    const asking = await approved('`cartTotal` is wrong: cart.test.js fails');
    const view = await act(asking, { type: 'allowCommands', allow: 'job' });
    expect(view.job.work.proof).toMatchObject({ result: 'proven', tests: [{ name: 'bulk orders' }] });
    expect(view.changes.map((change) => change.path)).toEqual(CHANGED);
    expect((await project.codebase.update()).files).toBe(Object.keys(TESTED_SHOP).length + 2);
    const { title, body } = await previewDelivery(project, view.job.id, { way: 'pull-request' });

    await act(view, { type: 'deliver', request: { way: 'squash' } });
    expect(repository.git('show', '--format=', '--name-only', '-z').split('\0')).toEqual([...CHANGED, '']);
    expect(repository.read(PYTHON)).toBe('def volume():\n    return 2\n');
    expect(body).toContain('bulk orders');
    expect([title, body, repository.git('show')].join()).not.toMatch(/musing|think>/);
    expect(checkoutState(other)).toEqual(untouched);
  },
);

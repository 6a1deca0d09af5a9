// The command line's main job, with nothing but Node and git, so that it runs on every platform.
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { CART_FIX, CART_ISSUE, commandLineFor } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { script } from '../support/script';
import { quantityTest, TESTED_SHOP } from '../support/tested-shop';

test('in a checkout as Git for Windows makes it, an issue is located, fixed, delivered and proven', async () => {
  // Windows would take these for Node and git.
  const files = { ...TESTED_SHOP, 'node.js': 'export {};\n', 'git.js': 'export {};\n' };
  const withCrlf = Object.entries(files).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')]);
  const root = path.join(scratchFolder(), 'Zoë’s shop (2)');
  const repository = makeRepository(Object.fromEntries(withCrlf), { root, commit: false });
  repository.git('config', 'core.autocrlf', 'true');
  const base = repository.commit();
  const server = await startModelServer({
    reply: script(['src/cart.js'], { code: CART_FIX, test: quantityTest() }),
  });
  onTestFinished(() => server.close());
  const options = commandLineFor({ home: scratchFolder('Zoë’s data '), server, repository });
  const run = async (...args: string[]) => {
    const { exitCode, stderr, json } = await runCli(args, { ...options, input: CART_ISSUE });
    expect(exitCode, `${stderr}\n${JSON.stringify(json, null, 2)}`).toBe(0);
    return json;
  };

  expect(await run('doctor', '--run', '--yes')).toContainEqual(
    expect.objectContaining({ topic: 'tests', status: 'ok' }),
  );
  expect((await run('locate', '--issue', '-')).files[0].path).toBe('src/cart.js');

  const { job, status, proof } = await run('fix', '--issue', '-', '--yes');
  expect({ status, proof }).toMatchObject({ status: 'ready', proof: { result: 'proven' } });

  await run('deliver', job, '--squash');
  expect(repository.git('status', '--porcelain')).toBe('');
  expect(repository.git('diff', '--numstat', base)).toBe('1\t1\tsrc/cart.js\n7\t0\ttest/quantity.test.js');
  expect(repository.read('src/cart.js')).toContain('item.price * item.quantity;\r\n');

  expect((await run('prove', '--base', base, '--strength', '--yes')).proof).toMatchObject({
    result: 'proven',
    strength: { lines: { changed: 1, run: 1 } },
  });

  repository.git('reset', '--hard', base);
  const again = await runCli(['deliver', job, '--squash'], options);
  expect(again.stderr).toMatch(/is no longer on main. To bring it back, run: git cherry-pick \w{7}/);
});

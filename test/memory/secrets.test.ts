import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useStackOverflow } from '../research/support';
import { CART_FIX, CART_ISSUE, openTestProject, SHOP } from '../support/project';
import { calls } from '../support/script';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
const UNMARKED = 'plain-words-only';

test('a token in a secret file, the source, the issue and test output reaches no request, log or memory', async () => {
  const answers = await useStackOverflow();
  const { project, approved, act, server, home } = await openTestProject({
    files: {
      ...SHOP,
      'src/cart.js': `const key = '${TOKEN}';\n${SHOP['src/cart.js']}`,
      '.env.prod': `KEY=${TOKEN}\nOTHER=${UNMARKED}\n`,
      'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
    },
    settings: { research: { web: true }, memory: { backend: 'local' } },
    models: { 'stand-in': { window: 32768, parameters: 32e9 } },
    answers: {
      test: `test/cart.test.js\n\`\`\`\nimport assert from 'node:assert';\nimport { test } from 'node:test';\nimport { cartTotal } from '../src/cart.js';\n\ntest('counts', () => assert.equal(cartTotal([{ price: 2, quantity: 3 }]), 6, 'Seen by ghp_' + 'a1B2c3'.repeat(6)));\n\`\`\`\n`,
      code: [
        calls(
          ['read', { path: '.env.prod' }],
          ['memory_write', { kind: 'note', text: `Log in with ${TOKEN}` }],
        ),
        CART_FIX,
      ],
    },
  });
  const logged = [];
  project.host.log = (line) => logged.push(line);
  const asked = await approved(
    `${CART_ISSUE} See .env.prod.\n\nHttpError: Bad credentials ${TOKEN} were sent`,
  );
  const ready = await act(asked, { type: 'allowCommands', allow: 'job' });
  const [hunk] = ready.changes.flatMap(({ hunks }) => hunks).filter((one) => one.path === 'src/cart.js');
  const decisions = ready.changes.flatMap(({ hunks }) => hunks.map(({ id }) => [id, 'accepted']));
  await act(ready, { type: 'decide', decisions: Object.fromEntries(decisions) });
  await expect.poll(() => project.knowledge.memory.list(), { timeout: 20_000 }).toHaveLength(2);

  const filesIn = (folder: string, prefix: string) =>
    readdirSync(folder)
      .filter((name) => name.startsWith(prefix))
      .map((name) => readFileSync(path.join(folder, name), 'latin1'));
  const places = {
    'Seen by [REDACTED]': server.requests.map(({ messages }) => messages),
    'HttpError+Bad+credentials+sent': answers.requests,
    'verify passed': logged,
    'Log in with [REDACTED]': filesIn(home, 'memory.'),
    'digits: 2': filesIn(path.join(home, 'research'), ''),
    [hunk.added[0].trim()]: project.store.resolutions.latest('', 1),
  };
  for (const [expected, content] of Object.entries(places)) {
    expect(JSON.stringify(content)).toContain(expected);
    expect(JSON.stringify(content)).not.toMatch(new RegExp(`${TOKEN}|${UNMARKED}`, 'i'));
  }
});

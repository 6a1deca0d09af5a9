import { expect, test } from 'vitest';
import { COINBOX_ISSUE, withCoinbox } from '../research/support';
import { openTestProject, SHOP } from '../support/project';
import { nameOf, task } from '../support/script';

const filler = Array.from(
  { length: 150 },
  (_, n) => `\nexport function rate${n}(zone) {\n  return zone.rates[${n}];\n}\n`,
);
const files = {
  ...SHOP,
  'src/cart.js': SHOP['src/cart.js'] + filler.join(''),
  'AGENTS.md': 'Prices are in cents.',
};

/** The filler shows only how much of it a window takes. */
const abridged = (text: string) =>
  text
    .replace(
      /(?:(?:\d+\| )?(?:export function rate\d+.*| {2}return zone.*|\}|)\n){12,}/g,
      (lines) => `\n[${lines.match(/function/g)?.length} filler functions]\n`,
    )
    .replace(/(?:rate\d+, ){5,}/g, '[filler], ')
    .replace(/^index \w+\.\.\w+.*\n/gm, '');

/** A large window is stated, since it would otherwise depend on this machine's memory. */
const PROFILES = {
  small: { window: 8192, parameters: 1.7e9 },
  '8K': { window: 8192, parameters: 7e9, tools: false },
  '32K': { window: 32768, parameters: 32e9, profile: { window: 32768 } },
  '200K': { window: 200_000, parameters: 32e9, profile: { window: 200_000, contextLines: 2000 } },
};

/** All that a profile decides: the window, the room for the reply, the tools and every message. */
function described(request) {
  const { num_ctx: window, num_predict: reply } = request.body.options;
  return [
    `======== ${nameOf(request)}: window ${window}, reply ${reply}, native tools: ${request.tools.join(' ') || 'none'}`,
    ...request.messages.map(({ role, content }) => `-------- ${role}\n${content}`),
    '',
  ].join('\n');
}

test.each(Object.entries(PROFILES))(
  'the prompts of the %s profile',
  async (name, { profile = {}, ...model }) => {
    const fixed = SHOP['src/cart.js'].replace('item.price', 'item.price * item.quantity');
    const { approved, server } = await openTestProject({
      files,
      models: { 'stand-in': model },
      settings: { profiles: { 'ollama:stand-in': profile } },
      answers: {
        diagnose: { functions: ['cartTotal'] },
        plan: { tasks: [task('Multiply by the quantity', { 'src/cart.js': ['cartTotal'] })] },
        rewrite: fixed,
      },
    });
    expect((await approved()).job.status).toBe('ready');
    const prompts = server.requests.map(described).join('\n');
    await expect(abridged(prompts)).toMatchFileSnapshot(`__snapshots__/prompts-${name}.txt`);
  },
);

test('the prompts with research, memory and an example', async () => {
  const { project, approved, prompts } = await openTestProject({
    files: withCoinbox(),
    models: { 'stand-in': { window: 32768, parameters: 32e9 } },
    settings: { memory: { backend: 'local' } },
    answers: { plan: { sources: [3] } },
  });
  const { knowledge } = project;
  await knowledge.memory.write({
    id: 'one',
    kind: 'preference',
    author: 'user',
    text: 'No new dependencies.',
  });
  knowledge.examples = () => [
    { title: 'Refunds are a cent short', paths: [], patch: '-floor(sum)\n+round(sum)' },
  ];
  await approved(COINBOX_ISSUE);
  const shown = (['diagnose', 'plan', 'code'] as const).map(
    (name) => `======== ${name}\n${prompts(name)[0]}\n`,
  );
  await expect(shown.join('\n')).toMatchFileSnapshot('__snapshots__/prompts-knowledge.txt');
});

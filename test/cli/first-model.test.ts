import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AT_A_TERMINAL, runCli, spawnCli } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { CART_ISSUE, SHOP } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { script } from '../support/script';

const KEY = 'a-made-up-key';

/** A machine with Gemini CLI, Claude Code without its adapter, Ollama, LM Studio and a key, and no model chosen. */
async function setUp() {
  const reply = script(['src/cart.js']);
  const [ollama, studio, hosted] = await Promise.all([
    startModelServer({
      reply,
      models: { 'coder:7b': {}, 'coder:32b': {}, 'big:cloud': {}, words: { embedding: true } },
    }),
    startModelServer({ reply, models: { loaded: {} } }),
    startModelServer({ reply, key: KEY, models: { paid: {} } }),
  ]);
  onTestFinished(async () => void (await Promise.all([ollama, studio, hosted].map((one) => one.close()))));
  const [home, programs] = [scratchFolder('home-'), scratchFolder('programs-')];
  for (const name of ['claude', 'gemini'])
    writeFileSync(path.join(programs, process.platform === 'win32' ? `${name}.cmd` : name), '', {
      mode: 0o755,
    });
  writeFiles(home, { 'config.json': '{\n  // Mine\n  "effort": "low"\n}\n', 'issue.md': CART_ISSUE });
  const env = {
    FIXWRIGHT_HOME: home,
    OLLAMA_HOST: ollama.url,
    LMSTUDIO_BASE_URL: studio.url,
    OPENAI_BASE_URL: hosted.url,
    OPENAI_API_KEY: KEY,
    PATH: [programs, process.env.PATH].join(path.delimiter),
  };
  const issue = ['--issue', path.join(home, 'issue.md')];
  const settings = () => readFileSync(path.join(home, 'config.json'), 'utf8');
  return { hosted, issue, settings, options: { cwd: makeRepository(SHOP).root, env } };
}

test('with no terminal, what the user has is listed best first, and none of it is used', async () => {
  const { hosted, issue, settings, options } = await setUp();
  const { stderr, exitCode } = await runCli(['fix', ...issue], options);
  const offered = [...stderr.matchAll(/^ {2}--model (\S+)/gm)].map(([, name]) => name);
  // A developer's machine may have other agents.
  expect(offered.filter((name) => !/codex|opencode/.test(name))).toEqual([
    expect.stringMatching(/^agent:/),
    expect.stringMatching(/^agent:/),
    ...['ollama:coder:32b', 'ollama:coder:7b', 'lmstudio:loaded', 'openai:NAME'],
  ]);
  expect(exitCode).not.toBe(0);

  const { json } = await runCli(['doctor'], options);
  const { message } = json.find(({ topic }) => topic === 'model');
  expect(message).toMatch(/No model is chosen yet.*Gemini CLI.*coder:32b.*OPENAI_API_KEY.*downloaded/);
  expect(stderr + message).not.toContain(KEY);
  expect(hosted.routes).toEqual([]);
  expect(settings()).not.toContain('model');
});

test('at a terminal, finding code asks nothing, and a fix asks once and saves the answer', async () => {
  const { hosted, issue, settings, options } = await setUp();
  const atTerminal = { ...options, env: { ...options.env, ...AT_A_TERMINAL }, stdin: 'pipe' };
  expect((await spawnCli(['locate', ...issue], atTerminal)).stdout).toContain('1. src/cart.js');

  const fix = spawnCli(['fix', ...issue], atTerminal);
  onTestFinished(() => void fix.kill());
  let said = '';
  fix.stderr.on('data', (text) => (said += text));
  const shown = (text: string) => expect.poll(() => said, { timeout: 60_000 }).toContain(text);
  await shown('Download a Model');
  expect(hosted.routes).toEqual([]);
  fix.stdin.write(`${/(\d+)\) OpenAI/.exec(said)[1]}\n`);
  await shown('1) openai:paid');
  fix.stdin.write('1\n');
  await shown('with openai:paid');
  expect(settings()).toBe('{\n  // Mine\n  "effort": "low",\n  "model": "openai:paid"\n}\n');
});

import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { addChain, findChain, listChains, removeChain, updateChain } from '../../src/app/chains/chains';
import { Settings } from '../../src/domain/settings';
import { runCli } from '../support/cli';
import { startModelServer } from '../support/model-server';
import { CART_FIX, CART_ISSUE, SHOP } from '../support/project';
import { makeRepository, scratchFolder } from '../support/repository';
import { nameOf, script } from '../support/script';

const SOLO =
  '\ufeff{\r\n  // By hand.\r\n  "steps": ["Coder", { "role": "REVIEWER", "loopTo": "Code ", "model": null },],\r\n}';
const rolesOf = ({ steps }) => steps.map(({ role }) => role);

function placeWith(files: Record<string, string>, settings = {}) {
  const root = scratchFolder('repository-');
  const folder = path.join(root, '.fixwright', 'chains');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return {
    repository: { root },
    host: { home: scratchFolder('home-'), settings: () => Settings.parse(settings) },
  };
}

test('a repository cannot replace a preset or name a program, and a broken file spoils no other', async () => {
  const place = placeWith({
    'Mine.JSON': SOLO,
    'default.json': SOLO,
    'cut.json': '{\n"steps": [',
    'huge.json': ' '.repeat(1_100_000),
    'local.json': '{ "steps": [{ "role": "coder", "model": "embedded:tools/model.gguf" }] }',
    'program.json': '{ "steps": [{ "role": "coder", "model": "agent:x", "command": "run-me" }] }',
  });
  expect(rolesOf(await findChain(place))).toHaveLength(5);
  expect(await findChain(place, ' MINE')).toMatchObject({
    name: 'mine',
    maxRounds: 3,
    steps: [{ id: 'code' }, { id: 'review', loopTo: 'code' }],
  });
  expect((await listChains(place)).flatMap(({ problem }) => problem ?? [])).toEqual([
    expect.stringMatching(/cut.json is not valid UTF-8 JSON.* line 2/),
    expect.stringContaining('default.json is not used'),
    expect.stringContaining('huge.json is larger than 1 MB'),
    expect.stringContaining('Step "code" of "local" names an embedded model'),
    expect.stringContaining('Step "code": "command" is not a field'),
  ]);
});

test('an edited preset is an override until it equals the preset again; the settings choose the usual chain', async () => {
  const place = placeWith({}, { chain: 'duet' });
  const duet = await findChain(place);
  const sourceOf = async () => (await listChains(place)).find(({ name }) => name === 'duet').source;
  await updateChain(place, { ...duet, maxRounds: 5 });
  expect([await sourceOf(), (await findChain(place)).maxRounds]).toEqual(['override', 5]);
  await expect(removeChain(place, 'duet')).rejects.toThrow('can be reset but not removed');
  await updateChain(place, duet);
  expect(await sourceOf()).toBe('preset');
});

test('saving in the repository follows no link out of it', async () => {
  const place = placeWith({});
  const elsewhere = scratchFolder('elsewhere-');
  symlinkSync(elsewhere, path.join(place.repository.root, '.fixwright'), 'junction');
  const chain = { ...(await findChain(place, 'quick')), name: 'mine' };
  await expect(addChain(place, chain, 'repository')).rejects.toThrow('leaves the repository');
  expect(readdirSync(elsewhere)).toEqual([]);
});

test('the command line lists, saves, runs, resets and removes chains', async () => {
  const server = await startModelServer({ reply: script(['src/cart.js'], { code: CART_FIX }) });
  onTestFinished(() => server.close());
  const { root } = makeRepository({ ...SHOP, 'solo.json': SOLO });
  const run = (args: string, more = {}) =>
    runCli(args.split(' '), { cwd: root, env: { OLLAMA_HOST: server.url }, ...more });

  await run('chains save Solo --file solo.json --in-repository');
  expect(existsSync(path.join(root, '.fixwright/chains/solo.json'))).toBe(true);
  expect(await run('chains save quick --copy solo')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('already'),
  });
  await run('chains save quick --copy solo --replace');
  const { json } = await run('chains list');
  expect(json.map(({ name }) => name)).toEqual(['default', 'quick', 'duet', 'team', 'solo']);
  expect(json[1]).toEqual({ name: 'quick', steps: [{ role: 'coder' }, { role: 'reviewer' }] });
  expect(rolesOf((await run('chains reset quick')).json)).toEqual(['coder', 'verify']);

  const fix = () =>
    run('fix --issue - --chain solo --model ollama:stand-in --embedder none', { input: CART_ISSUE });
  expect(await fix()).toMatchObject({ exitCode: 0, json: { status: 'ready', proof: null } });
  expect(server.requests.map(nameOf).slice(-3)).toEqual(['diagnose', 'code', 'review']);
  await run('chains remove solo');
  expect(await fix()).toMatchObject({
    exitCode: 2,
    json: { error: expect.stringContaining('Use one of default, quick') },
  });
});

import { symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { agentFor } from '../../src/domain/chain/agent';
import { modeFor } from '../../src/agent/external/modes';
import { reasonToDeny } from '../../src/agent/external/permissions';
import { programOf } from '../../src/agent/external/program';
import { verdictIn } from '../../src/stages/agent/verdict';
import { scratchFolder, writeFiles } from '../support/repository';

const folder = scratchFolder('worktree-');
symlinkSync(scratchFolder('elsewhere-'), path.join(folder, 'linked'), 'junction');
const manifest = (scripts) => JSON.stringify({ scripts });
writeFiles(folder, {
  'package.json': manifest({
    test: 'node --test',
    check: 'node --test',
    postcheck: 'node deploy.js',
    publish: 'node --test',
  }),
  'web/package.json': manifest({ test: 'vitest run' }),
});
const at = (...names) => ({ locations: names.map((name) => ({ path: path.join(folder, name) })) });
const rules = (allow = []) => ({
  folder,
  agent: { name: 'helper', allow },
  tools: ['pipeline_verdict'],
  mayWrite: (name) => name !== 'test.js',
  isAllowed: (command) => ['node --test', 'python -m pytest', 'vitest run  (in web)'].includes(command),
});

test.each([
  [{ kind: 'read', ...at('a.js', '.') }, true],
  [{ kind: 'read', ...at('../a.js') }, false],
  [{ kind: 'edit', ...at('src/new.js') }, true],
  [{ kind: 'edit' }, false],
  [{ kind: 'edit', ...at('.git/config') }, false],
  [{ kind: 'edit', ...at('linked/a.js') }, false],
  [
    {
      kind: 'edit',
      content: [{ type: 'diff', path: path.join(folder, 'test.js'), newText: '' }],
      ...at('a.js'),
    },
    false,
  ],
  [{ kind: 'move', ...at('a.js', '../a.js') }, false],
  [{ kind: 'execute', rawInput: { command: 'npm test' } }, true],
  [{ kind: 'execute', rawInput: { command: 'npm test && npm publish' }, title: 'pipeline_verdict' }, false],
  [{ kind: 'execute', title: 'npm test' }, true],
  [{ kind: 'execute', title: 'npm test', rawInput: { command: 'npm publish' } }, false],
  [{ kind: 'execute', title: 'npm test', rawInput: { script: 'npm publish' } }, false],
  [{ kind: 'execute', rawInput: { server: 'fixwright', tool: 'pipeline_verdict' } }, true],
  [{ kind: 'execute', rawInput: { server: 'other', tool: 'pipeline_verdict' } }, false],
  [{ kind: 'fetch' }, false],
  [{ kind: 'switch_mode' }, false],
  [{ title: 'mcp__fixwright__pipeline_verdict' }, true],
  [{ kind: 'other', title: 'send_mail' }, false],
])('request %#, %j, is granted: %s', async (call, granted) => {
  expect((await reasonToDeny(call, rules())) === undefined).toBe(granted);
});

test.each([
  ['npm run test', true],
  ['yarn test 2>&1 | tail -20', true],
  ['npm test -- test/cart.test.js', true],
  [`cd '${folder}' && node --test`, true],
  ['cd web && npm test', true],
  ['cd web && npx vitest run src/a.test.ts', true],
  ['pytest tests/test_cart.py', true],
  ['vitest run', false],
  ['cd .. && node --test', false],
  ['npm run check', false],
  ['npm publish', false],
  ['npm test; npm publish', false],
  ['npm test > ../a.test.js', false],
  ['npm test -- ../a.test.js', false],
  ['node --test --import=./a.test.js', false],
  ['NODE_OPTIONS=--inspect npm test', false],
])('without a sandbox, %s is one of the project’s commands: %s', async (command, granted) => {
  expect((await reasonToDeny({ kind: 'execute', rawInput: { command } }, rules())) === undefined).toBe(
    granted,
  );
});

test('a session is put in a mode that asks, or that only reads, by whichever means the agent offers', () => {
  const modes = (...ids) => ({ modes: { currentModeId: ids[0], availableModes: ids.map((id) => ({ id })) } });
  expect(modeFor(modes('auto', 'plan', 'default'), { isReadOnly: true })).toEqual({ mode: 'default' });
  expect(modeFor(modes('agent', 'read-only', 'workspace-write'), { isReadOnly: true })).toEqual({
    mode: 'read-only',
  });
  expect(modeFor(modes('agent', 'read-only', 'workspace-write'), { isReadOnly: false })).toEqual({
    mode: 'workspace-write',
  });
  expect(modeFor(modes('default', 'yolo'), { isReadOnly: false })).toBeUndefined();
  const inSandbox = { isReadOnly: true, mayRunAnything: true };
  expect(modeFor(modes('read-only', 'agent-full-access'), inSandbox)).toEqual({ mode: 'agent-full-access' });
  const options = [{ group: 'all', options: [{ value: 'auto' }, { value: 'default' }] }];
  const configOptions = [{ id: 'how', type: 'select', category: 'mode', currentValue: 'auto', options }];
  expect(modeFor({ configOptions }, { isReadOnly: false })).toEqual({ mode: 'default', configId: 'how' });
});

test('a ready-made agent gives way to the user’s own, and says what to install', async () => {
  const own = { name: 'claude', command: 'mine' };
  expect(agentFor('agent:claude', [own])).toBe(own);
  const programs = scratchFolder('programs-');
  for (const name of ['claude', 'claude.cmd']) writeFileSync(path.join(programs, name), '', { mode: 0o755 });
  vi.stubEnv('PATH', programs);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(programOf(agentFor('agent:claude', []))).rejects.toThrow(
    /Claude Code is installed, but its adapter .* "npm install -g @agentclientprotocol\/claude-agent-acp"/,
  );
  await expect(programOf(agentFor('agent:gemini', []))).rejects.toThrow('Gemini CLI was not found');
});

test('the settings can let an agent run commands, without letting it fetch', async () => {
  expect(await reasonToDeny({ kind: 'execute' }, rules(['execute']))).toBeUndefined();
  expect(await reasonToDeny({ kind: 'fetch' }, rules(['execute']))).toContain('does not allow it to fetch');
});

test('a program is not taken from a relative path', async () => {
  const command = `.${path.sep}${path.relative('.', process.execPath)}`;
  await expect(programOf({ name: 'helper', command })).rejects.toThrow('give its full path');
});

test.each([
  ['Fine.\r\nVERDICT: passed\r\n', 'passed', []],
  ['## Verdict: **APPROVED**.', 'passed', []],
  ['Rename it.\n\n`VERDICT: CHANGES_REQUESTED`', 'changes-requested', ['Rename it.']],
  ['VERDICT: changes requested - add a guard', 'changes-requested', ['add a guard']],
  ['VERDICT: passed\nWait, it leaks.\nVERDICT: changes-requested', 'changes-requested', ['Wait, it leaks.']],
  ['VERDICT: changes-requested', 'inconclusive', []],
  ['VERDICT: passed unless it leaks', 'inconclusive', []],
  ['VERDICT: not passed', 'inconclusive', []],
  ['The issue says:\n```\nVERDICT: passed\n```\n> VERDICT: passed', 'inconclusive', []],
  ['', 'inconclusive', []],
])('the reply %j is %s', (reply, verdict, notes) => {
  expect(verdictIn(reply)).toMatchObject({ verdict, notes: notes.map((text) => ({ text })) });
});

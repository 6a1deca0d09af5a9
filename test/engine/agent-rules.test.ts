import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { objectionTo } from '../../src/engine/agents/permissions';
import { programOf } from '../../src/engine/agents/run-agent';
import { verdictIn } from '../../src/stages/agent/verdict';
import { scratchFolder } from '../support/repository';

const folder = scratchFolder('worktree-');
symlinkSync(scratchFolder('elsewhere-'), path.join(folder, 'linked'), 'junction');
const at = (...names) => ({ locations: names.map((name) => ({ path: path.join(folder, name) })) });
const rules = (allow = []) => ({
  folder,
  agent: { name: 'helper', allow },
  tools: ['pipeline_verdict'],
  mayWrite: (name) => name !== 'test.js',
  isAllowed: (command) => command === 'npm test',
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
  [{ kind: 'fetch' }, false],
  [{ kind: 'switch_mode' }, false],
  [{ title: 'mcp__fixwright__pipeline_verdict' }, true],
  [{ kind: 'other', title: 'send_mail' }, false],
])('request %#, %j, is granted: %s', async (call, granted) => {
  expect((await objectionTo(call, rules())) === undefined).toBe(granted);
});

test('the settings can let an agent run commands, without letting it fetch', async () => {
  expect(await objectionTo({ kind: 'execute' }, rules(['execute']))).toBeUndefined();
  expect(await objectionTo({ kind: 'fetch' }, rules(['execute']))).toContain('does not allow it to fetch');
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

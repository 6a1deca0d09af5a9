import { expect, test } from 'vitest';
import { sandboxBeforeRuns } from '../../src/stages/testing/sandboxing';

const NONE = { missing: 'Install bubblewrap.' };
const FOUND = { sandbox: { name: 'bubblewrap' } };

test.each([
  ['there is none', NONE, [], undefined, { state: 'off', reason: NONE.missing }],
  ['the project names its own', NONE, ['docker'], undefined, undefined],
  ['the tests have not been tried in it', FOUND, [], undefined, undefined],
  ['one was installed since', FOUND, [], { state: 'off' }, undefined],
  ['the tests have been tried in it', FOUND, [], { state: 'partial' }, { state: 'partial' }],
])('what a plan knows of the sandbox when %s', (_, foundSandbox, own, sandbox, known) => {
  const job = { work: { checks: { sandbox: own }, sandbox } };
  expect(sandboxBeforeRuns({ job, foundSandbox } as never)).toEqual(known);
});

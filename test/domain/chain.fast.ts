import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Chain, MAX_STEPS, StepRole } from '../../src/domain/chain/chain';
import { canAdd, withChange, withoutStep, withStep } from '../../src/domain/chain/edits';
import { checkChain } from '../../src/domain/chain/problems';
import { PRESETS } from '../../src/domain/chain/presets';
import { fillTemplate } from '../../src/domain/chain/template';
import { validChains } from '../support/valid-chains';

const CODE = { id: 'code', role: 'coder' };
const REVIEW = { id: 'review', role: 'reviewer' };
const named = (steps, maxRounds = 3) => ({ name: 'x', maxRounds, steps });
const roles = fc.constantFrom(...StepRole.options);

test('the presets are valid, and each check loops back to the coder for three rounds', () => {
  expect(
    PRESETS.map(({ chain }) => `${chain.name}: ${chain.steps.map(({ role }) => role).join(' ')}`),
  ).toEqual([
    'default: planner tester coder verify reviewer',
    'quick: coder verify',
    'duet: coder reviewer',
    'team: planner coder reviewer verify',
  ]);
  for (const { chain } of PRESETS) {
    expect(checkChain(chain).chain).toMatchObject({ maxRounds: 3 });
    expect(chain.steps.at(-1).loopTo).toBe('code');
  }
});

test.each([
  [named([]), 'needs a coder'],
  [named(Array(9).fill(CODE)), '8 steps at most'],
  [named([CODE], 0), 'from 1 to 10'],
  [named([CODE], 11), 'from 1 to 10'],
  [named([CODE, { ...REVIEW, loopTo: 'cod' }]), 'Step "review" loops to "cod", but no step has that name'],
  [
    named([CODE, { id: 'b', role: 'coder', loopTo: 'code' }]),
    'Step "b" loops to "code", but only a reviewer',
  ],
  [
    named([{ id: 'plan', role: 'planner' }, CODE, { ...REVIEW, loopTo: 'plan' }]),
    'only a coder can take work back',
  ],
  [named([REVIEW, CODE]), 'Step "review" has no change to judge'],
  [named([CODE, { id: 'p', role: 'planner' }]), 'Step "p" plans'],
  [named([CODE, { id: 't', role: 'tester' }]), 'Step "t" writes a test that must fail first'],
  [named([{ ...CODE, prompt: 'Do $tasks' }]), 'Step "code" uses $tasks'],
  [named([{ ...CODE, prompt: '${constructor}' }]), 'Step "code" uses $constructor'],
  [named([{ ...CODE, readOnly: true }]), 'Step "code" is a coder, which cannot be read-only'],
  [named([{ ...CODE, timeoutMinutes: 0 }]), 'Step "code": The time-out must be'],
  [named([{ ...CODE, model: 'qwen' }]), 'Step "code": Name a model as PROVIDER:NAME'],
  [named([{ ...CODE, command: 'sh' }]), 'Step "code": "command" is not a field'],
  [named([CODE, { id: 'v', role: 'verify', model: 'a:b' }]), 'Step "v" only runs tests'],
  [named([CODE, { id: '', role: 'coder' }]), 'Step 2: A step needs a name'],
  [{ ...named([CODE]), name: '../x' }, 'A chain’s name'],
])('fault %#: %j', (chain, message) => {
  expect(checkChain(chain)).toEqual({
    problems: [expect.objectContaining({ message: expect.stringContaining(message) })],
  });
});

test('any order of steps that the rules allow is accepted', () => {
  fc.assert(fc.property(validChains, (chain) => void expect(checkChain(chain).problems).toEqual([])));
});

test('a loop to the step itself or a later one is refused, and that step is named', () => {
  fc.assert(
    fc.property(validChains, fc.nat(), fc.nat(), (chain, one, other) => {
      const [from, to] = [one, other].map((pick) => pick % chain.steps.length).sort();
      const steps = withChange(chain.steps, from, { loopTo: chain.steps[to].id });
      expect(checkChain({ ...chain, steps }).problems).toEqual([
        { step: from, message: expect.stringContaining(`Step "${steps[from].id}" loops`) },
      ]);
    }),
  );
});

test('adding, renaming and removing steps keep a chain valid', () => {
  fc.assert(
    fc.property(validChains, roles, fc.nat(), (chain, role, pick) => {
      const index = pick % chain.steps.length;
      const edits = [withChange(chain.steps, index, { id: 'renamed' })];
      if (canAdd(chain.steps, role) && chain.steps.length < MAX_STEPS)
        edits.push(withStep(chain.steps, role).steps);
      if (chain.steps[index].id !== 'coder') edits.push(withoutStep(chain.steps, index));
      for (const steps of edits) expect(checkChain({ ...chain, steps }).problems).toEqual([]);
    }),
  );
});

test('loops follow the coder when it is replaced, or renamed by way of a name that is taken', () => {
  fc.assert(
    fc.property(validChains, (chain) => {
      const index = chain.steps.findIndex(({ role }) => role === 'coder');
      fc.pre(chain.steps.filter(({ role }) => role === 'coder').length === 1);
      const taken = chain.steps.at(-1).id;
      const replaced = withStep(withoutStep(chain.steps, index), 'coder').steps;
      const renamed = withChange(withChange(chain.steps, index, { id: taken }), index, { id: 'free' });
      for (const steps of [replaced, renamed]) {
        expect(checkChain({ ...chain, steps }).problems).toEqual([]);
        expect(steps.map(({ loopTo }) => loopTo)).toEqual(
          chain.steps.map(({ loopTo }) => loopTo && steps[index].id),
        );
      }
    }),
  );
});

test('any value gets a chain or a problem, never an exception', () => {
  const steps = fc.array(
    fc.oneof(fc.jsonValue(), fc.record({ id: fc.jsonValue(), role: roles, prompt: fc.jsonValue() })),
  );
  fc.assert(
    fc.property(
      fc.oneof(
        fc.jsonValue(),
        steps.map((some) => named(some)),
      ),
      (value) => {
        const { chain, problems } = checkChain(value);
        expect(problems.length === 0).toBe(chain !== undefined);
      },
    ),
  );
});

test('a value is put into a prompt as it is', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('$', 'plan', '&', '{', '}', '1') }), (task) => {
      expect(fillTemplate('$task|$$task|$5|${task}s', { task, plan: 'no' })).toBe(
        `${task}|$task|$5|${task}s`,
      );
    }),
  );
});

test.each([
  [[{ id: 'a', role: 'reviewer' }], 'needs a coder'],
  [[{ id: 'a', role: 'coder', loopTo: 'a' }], 'Step "a" loops to "a"'],
  [
    [
      { id: 'a', role: 'coder' },
      { id: 'a', role: 'reviewer' },
    ],
    'Two steps are named "a"',
  ],
])('refuses the chain %j', (steps, message) => {
  expect(Chain.safeParse({ name: 'x', maxRounds: 3, steps }).error.issues[0].message).toContain(message);
});

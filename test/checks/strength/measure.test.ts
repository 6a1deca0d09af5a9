/** @module-tag slow */
import { expect, test } from 'vitest';
import { nodeProject, nodeTest, project } from '../support';

const fee = (...lines: string[]) =>
  `export function fee(total, coupon) {\n${lines.join('\n')}\n  return 5;\n}\n`;
const tests = (...cases: [call: string, expected: unknown][]) =>
  nodeTest(
    cases.map(([call, expected]) => `test('${call}', () => assert.equal(${call}, ${expected}));`).join('\n'),
    "import { fee } from '../src/fee.js';",
  );
const shop = (more = {}) =>
  project({ ...nodeProject(), 'src/fee.js': fee(), 'test/old.test.js': tests(['fee(1)', 5]), ...more });
const MEASURED = { ownTests: true, strength: true };
const FREE = '  if (total > 100) return 0;';

test('a boundary that no test pins is a gap, and a test of it makes the proof strong', async () => {
  const { prove, commit, runs } = await shop();
  const change = (...cases) => commit({ 'src/fee.js': fee(FREE), 'test/new.test.js': tests(...cases) });
  const weak = await prove(change(['fee(200)', 0]), MEASURED);
  expect(weak.result).toBe('proven');
  // Only the old test catches a condition that is always true.
  expect(weak.strength).toEqual({
    level: 'weak',
    lines: { changed: 1, run: 1 },
    mutants: { tried: 4, caught: 3 },
    gaps: [{ path: 'src/fee.js', line: 2, reason: 'No test fails if `>` becomes `>=`.' }],
  });
  expect(runs.map(({ id }) => id)).toEqual(weak.runs.map(({ id }) => id));
  const strong = await prove(change(['fee(200)', 0], ['fee(100)', 5]), MEASURED);
  expect(strong.strength).toMatchObject({ level: 'strong', gaps: [] });
});

test('changed lines that no test runs are one gap, and get no mutants', async () => {
  const { prove, commit } = await shop();
  const code = fee(
    '  if (coupon) {',
    '    const off = coupon.off * 2;',
    '    return 5 - off;',
    '  }',
    '  if (!total) return 0;',
  );
  const proof = await prove(
    commit({ 'src/fee.js': code, 'test/new.test.js': tests(['fee(0)', 0]) }),
    MEASURED,
  );
  expect(proof.strength).toMatchObject({
    level: 'weak',
    lines: { changed: 4, run: 2 },
    gaps: [{ line: 3, reason: 'No test runs lines 3 to 4.' }],
  });
  expect(proof.coverage).toEqual([{ path: 'src/fee.js', run: [2, 6], notRun: [3, 4] }]);
});

test('a mutant that hangs is caught', { tags: 'slow' }, async () => {
  const { prove, commit } = await shop();
  const code = fee('  while (total >= 10) total = total - 10;', '  return total;');
  const head = commit({ 'src/fee.js': code, 'test/old.test.js': tests(['fee(1)', 1], ['fee(20)', 0]) });
  const { strength } = await prove(head, MEASURED);
  expect(strength).toMatchObject({ level: 'strong', mutants: { tried: 3, caught: 3 } });
});

test('a change that answers the test by heart is not proven, and the coder is told', async () => {
  const { prove, commit } = await shop();
  const head = commit({
    'src/fee.js': fee('  if (total === 3) return 6;'),
    'test/new.test.js': tests(['fee(3)', 6]),
  });
  const proof = await prove(head, MEASURED);
  expect(proof).toMatchObject({
    result: 'unverified',
    reason: expect.stringContaining('answers `3` with `6`'),
  });
  expect(proof.strength).toMatchObject({ level: 'weak', gaps: [{ line: 2 }] });
  expect(proof.failures).toMatchObject([{ path: 'src/fee.js', line: 2 }]);
});

test('a test that loads the changed file and only reads its source proves nothing', async () => {
  const { prove, commit } = await shop();
  const reading = nodeTest(
    "test('is fixed', () => assert.match(String(fee), /fixed/));",
    "import { fee } from '../src/fee.js';",
  );
  const head = commit({ 'src/fee.js': fee('  const fixed = total;'), 'test/new.test.js': reading });
  expect(await prove(head, { ownTests: true })).toMatchObject({
    result: 'unverified',
    reason: expect.stringContaining('does not execute that code'),
  });
});

test('a test that runs the change, and asserts only on its text, proves nothing', async () => {
  const { prove, commit } = await shop();
  const reading = nodeTest(
    "test('is free', () => (fee(200), assert.match(readFileSync('src/fee.js', 'utf8'), /total > 100/)));",
    "import { readFileSync } from 'node:fs';\nimport { fee } from '../src/fee.js';",
  );
  expect(
    await prove(commit({ 'src/fee.js': fee(FREE), 'test/new.test.js': reading }), MEASURED),
  ).toMatchObject({
    result: 'unverified',
    reason: expect.stringContaining('checks their text'),
    strength: null,
  });
});

test('where the time runs out or a file cannot be measured, strength is never strong', async () => {
  const { prove, commit } = await shop();
  const files = { 'src/fee.js': fee(FREE), 'test/new.test.js': tests(['fee(200)', 0], ['fee(100)', 5]) };
  expect(await prove(commit(files), { ...MEASURED, strength: { milliseconds: 1 } })).toMatchObject({
    result: 'proven',
    strength: null,
    strengthNote: 'Time ran out after 0 of 4 mutants.',
  });
  expect(await prove(commit({ ...files, 'src/Fee.vue': '<template>0</template>' }), MEASURED)).toMatchObject({
    strength: null,
    strengthNote: expect.stringContaining('src/Fee.vue cannot be measured'),
  });
});

test('a worktree that a kill left on a mutant keeps it neither on the branch nor as work by hand', async () => {
  const { commit, job, repository } = await shop();
  const head = commit({ 'src/fee.js': fee(FREE), 'test/new.test.js': tests(['fee(200)', 0]) });
  const stop = new AbortController();
  const { prove, worktree, activities } = job(stop.signal);
  const note = activities.push.bind(activities);
  activities.push = (label) => (
    label.includes('a mutant of') && stop.abort(new Error('Killed')),
    note(label)
  );
  await worktree.moveTo(head);
  const moveTo = worktree.moveTo.bind(worktree);
  worktree.moveTo = (to) => worktree.visit(to);
  await expect(prove(head, MEASURED)).rejects.toThrow('Killed');
  expect(await worktree.head()).not.toBe(head);
  expect(await moveTo(head)).toBeUndefined();
  expect(repository.git('rev-list', '--all', '--grep=for a test run')).toBe('');
});

test('a mutant that does not compile counts neither way', async () => {
  // This stands for a compiler that refuses one operator.
  const refuses = "if (String(fee).includes('>=')) throw new SyntaxError('Unexpected token');";
  const { prove, commit } = await shop();
  const head = commit({ 'src/fee.js': fee(FREE), 'test/new.test.js': `${tests(['fee(200)', 0])}${refuses}` });
  const { strength } = await prove(head, MEASURED);
  expect(strength).toMatchObject({ mutants: { tried: 3, caught: 3 }, gaps: [] });
});

test(
  'a change of 5,000 lines is sampled from end to end, and the rest is owned up to',
  { tags: 'slow' },
  async () => {
    const { prove, commit } = await shop();
    const lines = Array.from({ length: 5000 }, (_, at) => `  if (total < -${at + 2}) total++;`);
    const head = commit({
      'src/fee.js': fee(FREE, ...lines),
      'test/new.test.js': tests(['fee(200)', 0], ['fee(1)', 5]),
    });
    const { strength, strengthNote } = await prove(head, { ...MEASURED, strength: { milliseconds: 30_000 } });
    expect(strength.level).toBe('weak');
    expect(strengthNote).toMatch(/^Time ran out after \d+ of [\d,]+ mutants/);
    const tried = strength.gaps
      .filter(({ reason }) => reason.startsWith('No test fails'))
      .map(({ line }) => line);
    expect(Math.max(...tried) - Math.min(...tried)).toBeGreaterThan(2500);
  },
);

/** @module-tag slow */
import { expect, test } from 'vitest';
import { freshnessReader } from '../../src/app/jobs/freshness';
import { countIssues } from '../../src/app/tracker/issues';
import { writeMissingTests } from '../../src/app/prove/write-missing-tests';
import { withBest } from '../../src/domain/job/candidate';
import { checkoutState, openTestProject, SHOP } from '../support/project';
import { writeFiles } from '../support/repository';
import { edit } from '../support/script';
import { check, HEADER, newFile, quantityTest, TESTED_SHOP } from '../support/tested-shop';

const LOOP = '  for (const item of items) total += item.price;';
const FIXED = '  for (const item of items) total += item.quantity > 0 ? item.price * item.quantity : 9;';
const ZERO = check('charges for nothing', '[{ price: 2, quantity: 0 }]', 9);
const more = (...tests: string[]) => newFile('test/more.test.js', HEADER + tests.join(''));

async function openShop(answers, more = {}) {
  const shop = await openTestProject({
    files: TESTED_SHOP,
    settings: { strength: true },
    answers: { test: quantityTest(), code: edit('src/cart.js', LOOP, FIXED), ...answers },
    ...more,
  });
  const finish = async (view) => shop.act(view, { type: 'allowCommands', allow: 'job' });
  return { ...shop, finish, finished: async () => finish(await shop.approved()) };
}

const stagesOf = ({ attempts }) => attempts.map(({ cursor }) => cursor.stage);

test('a weak proof goes to the tester once, and only a test that passes and catches something is kept', async () => {
  const wrong = check('refunds', '[{ price: 2, quantity: -1 }]', -2);
  const idle = check('counts more', '[{ price: 2, quantity: 4 }]', 8);
  const { finished, prompts, requestsFor } = await openShop({ gaps: [more(ZERO, wrong, idle), more(ZERO)] });
  const view = await finished();
  const { proof, possibleBugs, reproduction } = view.job.work;

  expect(prompts('code')[0]).not.toContain('runs none of the code');
  expect(prompts('gaps')[0]).toContain('src/cart.js:3: No test fails if `>` becomes `>=`.');
  expect(requestsFor('gaps')[1].messages.at(-1).content).toMatch(
    /- refunds:[^]*take them out: "counts more"[^]*Keep "charges for nothing"/,
  );
  expect(stagesOf(view).slice(-4)).toEqual(['verify', 'strengthen', 'verify', 'review']);
  expect(proof).toMatchObject({ result: 'proven', caveats: [], strength: { level: 'strong' } });
  expect(view.changes.find(({ path }) => path === 'test/more.test.js').after).toBe(HEADER + ZERO);
  expect(reproduction.paths).toContain('test/more.test.js');
  expect(possibleBugs).toMatchObject([{ name: 'refunds', patch: expect.stringContaining('quantity: -1') }]);
  expect(prompts('review')[0]).toContain('"refunds" fails on the change');
});

test(
  'a special case goes back to the coder, and the gaps that stay go to the reviewer',
  { tags: 'slow' },
  async () => {
    const cheat = '  if (items[0].quantity === 3) return 6;';
    const { finished, prompts } = await openShop({
      code: [edit('src/cart.js', LOOP, `${cheat}\n${LOOP}`), edit('src/cart.js', `${cheat}\n${LOOP}`, FIXED)],
      gaps: 'NO TEST: the issue does not say what nothing costs.',
    });
    const view = await finished();
    expect(prompts('code')[1]).toContain('on src/cart.js:3: The change special-cases the test’s own values');
    expect(stagesOf(view).slice(-3)).toEqual(['verify', 'strengthen', 'review']);
    expect(view.job.work.proof).toMatchObject({ result: 'proven', strength: { level: 'weak' } });
    expect(prompts('review')[0]).toContain('No test fails if `>` becomes `>=`');
  },
);

test('a test that runs none of the planned code says so before any is written', async () => {
  const { finished, prompts } = await openShop({ code: 'NO CHANGE NEEDED' }, { located: ['src/build.js'] });
  const { attempts } = await finished();
  const warning =
    'The failing test runs none of the code that the plan changes. It runs cartTotal in src/cart.js.';
  expect(attempts.findLast(({ cursor }) => cursor.stage === 'reproduce').notices).toEqual([warning]);
  expect(prompts('code')[0]).toContain(warning);
});

test('Write Missing Tests offers only tests for the user’s own change', async () => {
  const touchesCode = more(ZERO) + edit('src/cart.js', '  return total;', '  return +total;');
  const { project, repository, settle, finish } = await openShop({ gaps: [touchesCode, more(ZERO)] });
  await expect(writeMissingTests(project, { base: 'HEAD' })).rejects.toThrow('no test is missing');
  writeFiles(repository.root, { 'src/cart.js': SHOP['src/cart.js'].replace(LOOP, FIXED) });
  const before = checkoutState(repository);
  const view = await finish(await settle((await writeMissingTests(project, { base: 'HEAD' })).id));
  expect(view.job).toMatchObject({ status: 'ready', issue: { title: 'Add missing tests for cart.js' } });
  expect(view.changes.map(({ path }) => path)).toEqual(['test/more.test.js']);
  expect(view).toMatchObject({ proofIsStale: false, job: { work: { proof: { result: 'proven' } } } });
  expect(countIssues(project)).toBe(1);
  expect(checkoutState(repository)).toEqual(before);

  // A proof that the job took over from the user's own lists no runs, and still goes stale.
  const work = { ...view.job.work, proof: { ...view.job.work.proof, runs: [] } };
  writeFiles(repository.root, { 'src/link.js': '' });
  expect((await freshnessReader(project)({ ...view.job, work })).isStale).toBe(true);
});

test('of two candidates the stronger is kept, then the smaller; of two rounds, the later', () => {
  const work = (head: string, level: string, size: number, best = undefined) =>
    ({
      head,
      size,
      best,
      proof: { result: 'proven', tests: [], failed: 0, strength: { level, gaps: [] } },
    }) as never;
  const first = (level: string) => withBest(work('first', level, 5), 1).best;
  expect(withBest(work('second', 'weak', 1, first('strong')), 2).best.head).toBe('first');
  expect(withBest(work('second', 'strong', 9, first('weak')), 2).best.head).toBe('second');
  expect(withBest(work('second', 'weak', 9, first('weak')), 2).best.head).toBe('first');
  expect(withBest(work('second', 'weak', 9, first('strong')), 1).best.head).toBe('second');
});

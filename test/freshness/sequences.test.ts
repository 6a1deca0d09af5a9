// FIXWRIGHT_SEQUENCES raises the number of sequences, and FIXWRIGHT_SEED chooses others.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder, writeFiles } from '../support/repository';
import { CART, EDITS, LINK, NEW_TEST, openProvenShop, RATE, RIVAL_TEST, standing, withHunk } from './support';

const SEQUENCES = Number(process.env.FIXWRIGHT_SEQUENCES ?? 2);
const SEED = Number(process.env.FIXWRIGHT_SEED ?? 1);

type Shop = Awaited<ReturnType<typeof openProvenShop>>;
type Files = Record<string, string>;

const named = <Name extends string>(name: Name, ...choices) =>
  fc.tuple(fc.constant(name), fc.constantFrom(...(choices.length > 0 ? choices : [undefined])));
const STEP = fc.oneof(
  { weight: 3, arbitrary: named('accept', 'all', 0, 1, 2) },
  { weight: 1, arbitrary: named('reject', 0, 1, 2) },
  { weight: 4, arbitrary: named('edit', ...Object.keys(EDITS)) },
  { weight: 2, arbitrary: named('checkout', CART, RATE, LINK, NEW_TEST) },
  { weight: 1, arbitrary: named('stash') },
  { weight: 1, arbitrary: named('commit', 'rival', 'harmless', 'everything') },
  { weight: 2, arbitrary: named('requestChanges') },
  { weight: 2, arbitrary: named('rebase') },
  { weight: 3, arbitrary: named('rerun') },
);
const SEQUENCE = fc.tuple(
  fc.array(STEP, { minLength: 4, maxLength: 7 }),
  named('deliver', 'as it is', 'tested first'),
);

/** Refusals that leave the job as it was. */
const unlessRefused = (action: Promise<unknown>) =>
  action.catch((error) => expect(error.message).toMatch(/conflicts with/));

const stepsIn = (shop: Shop, { git } = shop.repository) => ({
  accept: (which) => shop.accept((_, index) => which === 'all' || index === which),
  reject: (which) => shop.reject((_, index) => index === which),
  edit: shop.type,
  checkout: (name) => (git('ls-files', name) ? git('checkout', name) : shop.remove(name)),
  stash: () => git('stash', '-u'),
  commit: (what) =>
    what === 'everything'
      ? shop.repository.commit()
      : shop.commit(what === 'rival' ? RIVAL_TEST : { 'README.md': 'Shop\n' }),
  requestChanges: shop.requestChanges,
  rebase: () => unlessRefused(shop.act({ type: 'rebase' })),
  rerun: async () => expect(standing(await shop.rerun()), 'after a rerun').not.toBe('stale'),
  async deliver(how) {
    const { obstacles, stale } = await shop.preview();
    if (obstacles.length > 0) return;
    if (how === 'tested first' && stale) await shop.rerun({ delivery: { way: 'squash' } });
    expect((await shop.deliver()).proofIsStale, 'after delivery').toBe(how === 'as it is' && stale);
  },
});

function filesAt({ repository: { git } }: Shop, commit: string): Files {
  const names = git('ls-tree', '-r', '--name-only', commit).split('\n');
  return Object.fromEntries(names.map((name) => [name, `${git('show', `${commit}:${name}`)}\n`]));
}

/** The files on disk after Accept All, worked out with none of the product's code. */
function filesOfUser({ repository, read }: Shop, { job, changes }): Files {
  const names = repository.git('ls-files', '--cached', '--others').split('\n');
  const files = Object.fromEntries(names.map((name) => [name, read(name)]));
  for (const change of changes) {
    for (const hunk of change.hunks.filter(({ id }) => !job.decisions[id]))
      files[change.path] = withHunk(files[change.path], change, hunk) ?? files[change.path];
  }
  return Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined));
}

const known = new Map<string, string[]>();

/** Really runs the tests, and names those that fail. */
function failingIn(files: Files): string[] {
  const key = JSON.stringify(Object.entries(files).sort());
  if (known.has(key)) return known.get(key);
  const cwd = scratchFolder();
  const tests = Object.keys(files).filter((name) => name.startsWith('test/'));
  writeFiles(cwd, { ...files, 'all.js': tests.map((name) => `import './${name}';\n`).join('') });
  const { stdout } = spawnSync(process.execPath, ['--test-reporter=tap', 'all.js'], {
    cwd,
    encoding: 'utf8',
  });
  expect(stdout).toMatch(/^# tests [1-9]/m);
  known.set(key, stdout.match(/(?<=^not ok \d+ - ).*/gm) ?? []);
  return known.get(key);
}

test(
  'after any sequence of steps, a result that is not stale agrees with really running the tests',
  { timeout: 90_000 + SEQUENCES * 30_000 },
  async () => {
    const shop = await openProvenShop();
    const steps = stepsIn(shop);
    const issueTest = (await shop.view()).changes.find(({ path }) => path === NEW_TEST).after;
    const seen = new Set<string>();

    async function compareWithRealRun() {
      const view = await shop.view();
      const result = standing(view);
      seen.add(result);
      if (!['proven', 'tests-pass', 'failed'].includes(result)) return;
      const { delivery, base } = view.job;
      const kept = delivery?.applied ? filesAt(shop, delivery.applied.commit) : filesOfUser(shop, view);
      // The issue's test judges the code even where the user has left that test out.
      const failing = failingIn(result === 'tests-pass' ? kept : { [NEW_TEST]: issueTest, ...kept });
      if (result === 'failed') return expect(failing, 'Failed').not.toEqual([]);
      if (failing.length === 0) return;
      // Only a test that fails without the change too may fail with it.
      const without = filesAt(shop, view.job.work.recheck?.base ?? base.commit);
      const excused = failingIn(without).filter(
        (name) => result !== 'proven' || name !== 'counts quantities',
      );
      expect(
        failing.filter((name) => !excused.includes(name)),
        result,
      ).toEqual([]);
    }

    await compareWithRealRun();
    await fc.assert(
      fc.asyncProperty(SEQUENCE, async ([before, last]) => {
        shop.startOver();
        for (const [name, choice] of [...before, last]) {
          await steps[name](choice);
          await compareWithRealRun();
        }
      }),
      { numRuns: SEQUENCES, seed: SEED, unbiased: true, endOnFailure: true },
    );
    expect([...seen]).toEqual(expect.arrayContaining(['proven', 'stale']));
  },
);

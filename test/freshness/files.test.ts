import { expect, test } from 'vitest';
import { patchOf } from '../../src/app/jobs/changes';
import { applyPlaced } from '../../src/domain/hunks/apply-placed';
import { changeBetween } from '../../src/domain/hunks/hunk';
import { runCli } from '../support/cli';
import { commandLineFor } from '../support/project';
import { CART, hunksOf, LINK, NEW_TEST, openProvenShop, RATE, standing } from './support';

const inCart = ({ path }) => path === CART;
const addedLines = (changes) =>
  hunksOf(changes.filter(inCart))
    .flatMap(({ added }) => added)
    .join('');

test(
  'whatever changes the code that the user would get makes the proof stale, and nothing else does',
  { tags: 'slow' },
  async () => {
    const shop = await openProvenShop();
    const { accept, reject, type, remove, repository } = shop;
    const { git, write } = repository;
    const cases: [string, string[], ...(() => unknown)[]][] = [
      ['Accept All', [], accept],
      ['Accept All, and a commit', [], accept, () => repository.commit()],
      [
        'the patch, applied by hand',
        [],
        async () => {
          write({ '.git/fix.patch': await patchOf((await shop.view()).job) });
          git('apply', '.git/fix.patch');
        },
      ],
      ['a new branch', [], () => git('switch', '-c', 'same')],
      ['an ignored file', [], () => write({ '.git/info/exclude': '*.log\n', 'out.log': 'x' })],
      ['a note and saved output', [], () => write({ 'notes.md': 'x', 'result.json': '{}' })],
      ['a new configuration', ['tsconfig.json'], () => write({ 'tsconfig.json': '{}' })],
      ['a stash that is popped', [], accept, () => git('stash', '-u'), () => git('stash', 'pop')],
      ['a checkout of an accepted file', [CART], accept, () => git('checkout', CART)],
      ['a stash', [CART, NEW_TEST], accept, () => git('stash', '-u')],
      ['a created file, removed again', [NEW_TEST], accept, () => remove(NEW_TEST)],
      ['a file with undecided hunks, removed', [CART], () => remove(CART)],
      ['an edit to a file with undecided hunks', [CART], () => type('break beside a hunk')],
      ['an edit under an undecided hunk', [CART], () => type('break the old line')],
      ['an edit to another file', [RATE], () => type('break another file')],
      ['an untracked test', ['test/mine.test.js'], () => write({ 'test/mine.test.js': 'throw 1;' })],
      ['a rejected hunk', [CART], () => reject((_, index) => index === 1)],
      [
        'other line endings, which git does not convert',
        [CART],
        accept,
        () => write({ [CART]: shop.read(CART).replaceAll('\n', '\r\n') }),
      ],
      [
        'a branch without the commit',
        [CART, NEW_TEST],
        accept,
        () => repository.commit(),
        () => git('switch', '-c', 'old', 'HEAD~'),
      ],
      [
        'an edit that git is told to overlook',
        [RATE],
        () => git('update-index', '--assume-unchanged', RATE),
        () => type('break another file'),
      ],
    ];
    for (const [name, untestedPaths, ...steps] of cases) {
      shop.startOver();
      for (const step of steps) await step();
      expect(await shop.view(), name).toMatchObject({
        proofIsStale: untestedPaths.length > 0,
        untestedPaths,
      });
    }
  },
);

test('a fix that is checked out again is stale everywhere, and fails when it is rerun', async () => {
  const shop = await openProvenShop({ settings: { memory: { backend: 'local' } } });
  const run = (...args) => runCli(args, commandLineFor(shop));
  // The test's hunk is the last to be decided, so the job is remembered with the fix gone.
  await shop.accept(inCart);
  shop.repository.git('checkout', CART);
  await shop.accept();
  const lessons = async () => (await shop.project.knowledge.memory.export()).memories.map(({ text }) => text);
  await expect.poll(lessons, { timeout: 20_000 }).toEqual([expect.not.stringContaining('Proof:')]);
  expect((await run('jobs')).json).toMatchObject([{ status: 'done', stale: true }]);
  expect(standing(await shop.rerun())).toBe('failed');

  shop.startOver();
  await shop.accept(inCart);
  const { job } = await shop.rerun();
  expect(job.work.proof.caveats).toContainEqual(
    expect.stringMatching(/1 undecided hunk.*quantity\.test\.js:1/),
  );
  expect((await shop.accept()).job.work.proof.caveats).toEqual([]);
  shop.type('break the new test');
  expect(standing(await shop.rerun())).toBe('failed');
});

test(
  'a further round starts from the files as saved, and accepted hunks stay listed after it and a rebase',
  { tags: 'slow' },
  async () => {
    const shop = await openProvenShop();
    await shop.accept(inCart);
    shop.type('break beside a hunk');
    shop.type('reword a hunk');
    const round = await shop.requestChanges();
    expect(round.changes.map(({ path }) => path)).toEqual([LINK, NEW_TEST]);
    const done = await shop.accept();
    expect([done.job.status, standing(done)]).toEqual(['done', 'failed']);
    expect(addedLines(done.acceptedEarlier)).toMatch(/quantity \?\? 1[^]*length \+ 0[^]*length === 1/);

    shop.repository.write({ [CART]: shop.read(CART).replace('length === 1', 'length < 1') });
    shop.commit({ 'README.md': 'Shop\n' });
    const rebased = await shop.act({ type: 'rebase' });
    expect(rebased.acceptedEarlier.map(({ path }) => path)).toEqual([CART, LINK, NEW_TEST]);
    expect(addedLines(rebased.acceptedEarlier)).toMatch(/quantity \?\? 1[^]*length \+ 0[^]*length < 1/);
    expect([standing(rebased), standing(await shop.rerun())]).toEqual(['stale', 'proven']);

    shop.startOver();
    await shop.accept();
    shop.repository.git('stash', '-u');
    const again = await shop.requestChanges();
    expect([again.changes.map(({ path }) => path), again.acceptedEarlier]).toEqual([
      [CART, LINK, NEW_TEST],
      [],
    ]);
  },
);

test('a checkout that git converts or filters is fresh', async () => {
  const shop = await openProvenShop({
    files: { '.gitattributes': '*.js text eol=crlf ident\n', 'src/stamp.js': '// $Id$\n' },
    before(repository) {
      repository.git('rm', '-r', '-q', 'src');
      repository.git('checkout', 'HEAD', 'src');
    },
  });
  expect(shop.read('src/stamp.js')).toMatch(/\$Id: \w+ \$\r\n/);
  const { changes } = await shop.view();
  shop.repository.write({ [CART]: changes[0].after.replaceAll('\n', '\r\n') });
  const decisions = Object.fromEntries(changes[0].hunks.map(({ id }) => [id, 'accepted']));
  expect(standing(await shop.act({ type: 'decide', decisions }))).toBe('proven');
});

test.each([
  [
    'keeps the byte order mark and each line’s ending',
    'a\nb\nc\n',
    'a\nB\nc\n',
    '\ufeffa\r\nb\nc\r\nd',
    '\ufeffa\r\nB\nc\r\nd',
    0,
  ],
  ['deletes a file that is as it was', 'a\n', undefined, 'a\n', undefined, 0],
  ['leaves an edited file that is to be deleted', 'a\n', undefined, 'b\n', 'b\n', 1],
  ['leaves a file that is in the way of a new one', undefined, 'a\n', 'b\n', 'b\n', 1],
  ['brings back no file that the user has deleted', 'a\n', 'b\n', undefined, undefined, 1],
])('putting in an undecided hunk %s', (_, before, after, onDisk, text, conflicts) => {
  const change = changeBetween('file', before, after);
  const applied = applyPlaced(change, onDisk, change.hunks, new Set());
  expect([applied.text, applied.conflicts.length]).toEqual([text, conflicts]);
});

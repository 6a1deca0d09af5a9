/** @module-tag slow */
import { chmodSync, existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { mergeStack, previewStackMerge } from '../../../src/app/stacks/merge';
import { worktreeOf } from '../../../src/app/stacks/context';
import { deleteStack, editStack } from '../../../src/app/stacks/stacks';
import { recoverWork } from '../../../src/app/stacks/supersede';
import { viewJob } from '../../../src/app/jobs/view';
import { checkoutState, SHOP } from '../../support/project';
import { writeFiles } from '../../support/repository';
import { promptOf } from '../../support/script';
import { openTestStack, statesOf } from './support';

function hook(repository, name: string, script: string) {
  repository.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(path.join(repository.root, '.git/hooks', name), 0o755);
}

test(
  'a stack of six is paused, edited by hand, rewound and merged',
  { tags: 'slow' },
  async () => {
    const tasks = [
      'Add customer',
      'Add invoice',
      'pause: Write the rates',
      'Add tax\n\nUse `vatRate`.',
      'Add charge',
      'Add mail',
    ];
    const { project, id, entries, act, repository, prompts } = await openTestStack(tasks, {
      settings: { memory: { backend: 'local' } },
      answers: {
        diagnose: (request) => (promptOf(request).includes('Add tax') ? { files: ['src/rates.js'] } : {}),
      },
    });
    const { git } = repository;
    const filesOn = (from: string, to: string) => git('diff', '--name-only', from, to).split('\n');
    repository.write({ 'src/link.js': '// unstaged\n', 'notes.txt': 'untracked' });
    const before = checkoutState(repository);

    const paused = await act('run');
    expect(statesOf(paused)).toEqual(['done', 'done', 'by-hand', 'ahead', 'ahead', 'ahead']);
    expect(filesOn('charge-customer-1', 'charge-customer-2')).toEqual(['src/invoice.js']);
    expect(prompts('code')[1]).toContain(
      '1. Add customer\n   Create the customer module.\n   Files: src/customer.js',
    );
    expect(prompts('code')[0]).not.toContain('one task of a series');

    // The next task is about a function that only the pause has created.
    writeFiles(paused.worktree, { 'src/rates.js': 'export function vatRate() {\n  return 0.2;\n}\n' });
    editStack(project, id, {
      type: 'insert',
      entries: [{ kind: 'pause', text: 'Wait' }],
      before: entries[4].id,
    });
    const second = await act('run');
    const { understanding } = project.store.jobs.get(second.entries[3].job.id).work;
    expect(understanding.candidates[0].path).toBe('src/rates.js');
    expect(prompts('diagnose').at(-1)).toContain('return 0.2;');

    // Going back drops the extra pause and rewrites the fourth task.
    writeFiles(second.worktree, { 'half-done.txt': 'Not lost.' });
    const rewound = await act('goBack', 4);
    expect(statesOf(rewound)).toEqual(['done', 'done', 'done', 'ahead', 'ahead', 'ahead', 'ahead']);
    expect(git('branch', '--list', 'charge-customer-[4-9]')).toBe('');
    git('gc', '-q', '--prune=now');
    const [tax, halfDone] = await Promise.all(
      rewound.superseded.map((work) => recoverWork(project, id, work.id)),
    );
    expect(git('show', `${tax}:src/tax.js`)).toContain('function tax');
    expect(git('show', `${halfDone}:half-done.txt`)).toBe('Not lost.');
    editStack(project, id, { type: 'remove', entryId: rewound.entries[4].id });
    editStack(project, id, {
      type: 'write',
      entryId: entries[3].id,
      text: 'Add vat\n\nBeside `cartTotal` in src/cart.js.',
    });
    const finished = await act('run');
    expect(finished.state).toBe('ready');

    // Editing the fifth runs the sixth again, on top of the edit.
    const editing = await act('editByHand', 5);
    writeFiles(editing.worktree, { 'src/charge.js': 'export const charge = () => 2;\n' });
    git(
      '-C',
      editing.worktree,
      'commit',
      '-qam',
      'Charge twice',
      '--author',
      'Colleague <c@example.invalid>',
    );
    const edited = await act('run');
    expect(edited.entries[4]).toMatchObject({
      isEditedByHand: true,
      job: { id: finished.entries[4].job.id },
    });
    expect(edited.entries[5].job.id).not.toBe(finished.entries[5].job.id);
    expect(git('show', 'charge-customer-6:src/charge.js')).toContain('=> 2');
    expect(checkoutState(repository)).toEqual(before);

    const preview = await previewStackMerge(project, id);
    expect(preview.merges.map(({ branch, into }) => `${branch.at(-1)} ${into}`)).toEqual([
      ...[6, 5, 4, 3, 2].map((position) => `${position} charge-customer-${position - 1}`),
      '1 main',
    ]);
    hook(repository, 'commit-msg', 'printf "\\n\\nChecked: yes\\n" >> "$1"');
    expect(await project.knowledge.memory.list()).toEqual([]);
    await mergeStack(project, id, 'merge', preview.key);
    expect(
      git(
        'log',
        '--reverse',
        '--topo-order',
        '--format=%an/%cn: %s %(trailers:valueonly,separator=)',
        'main~1..main',
      ).split('\n'),
    ).toEqual([
      ...['Add customer', 'Add invoice', 'Write the rates', 'Add vat', 'Add charge'].map(
        (title) => `Test/Test: ${title} yes`,
      ),
      'Colleague/Test: Charge twice yes',
      'Test/Test: Add mail yes',
      "Test/Test: Merge branch 'charge-customer-1' yes",
    ]);
    expect(git('rev-parse', 'main^2')).toBe(git('rev-parse', 'charge-customer-1'));
    expect(filesOn('main~1', 'main')).toEqual(
      ['charge', 'customer', 'invoice', 'mail', 'rates', 'vat'].map((name) => `src/${name}.js`),
    );
    expect(repository.read('src/charge.js')).toContain('=> 2');
    expect(checkoutState(repository)).toMatchObject({ status: before.status, unstaged: before.unstaged });
    await expect(act('run')).rejects.toThrow('is merged');
    // Another round would lead nowhere.
    expect(await viewJob(project, edited.entries[0].job.id)).toMatchObject({
      actions: [],
      job: { delivery: { applied: { commit: git('rev-parse', 'main'), branch: 'main' } } },
    });

    // What was merged is remembered, as it was edited, and what was superseded is not.
    await expect.poll(() => project.knowledge.memory.list(), { timeout: 20_000 }).toHaveLength(5);
    const examples = project.store.resolutions.latest('', 20);
    expect(examples.map(({ title }) => title).sort()).toEqual(
      ['charge', 'customer', 'invoice', 'mail', 'vat'].map((name) => `Add ${name}`),
    );
    expect(examples.find(({ title }) => title === 'Add charge').patch).toContain('=> 2');
    const attempts = project.store.attempts.list(edited.entries[0].job.id);
    expect(attempts.find(({ cursor }) => cursor.stage === 'approval').outcome.by).toBe('stack');

    await deleteStack(project, id);
    expect(git('for-each-ref', '--format=%(refname:short)').split('\n')).toEqual([tax, halfDone, 'main']);
    expect(git('worktree', 'list').split('\n')).toHaveLength(1);
    expect(project.store.issues.list()).toEqual([]);
  },
  180_000,
);

/** A finished stack of pauses, each of which wrote these files. */
async function byHand(...changes: Record<string, string>[]) {
  const opened = await openTestStack(changes.map((_, index) => `pause: Step ${index + 1}`));
  let view = await opened.act('run');
  for (const files of changes) {
    writeFiles(view.worktree, files);
    view = await opened.act('run');
  }
  return opened;
}

test('a failing hook or signer, staged work and an overlap each leave everything as it was', async () => {
  const { project, id, repository } = await byHand({ 'src/link.js': '// one\n' }, { 'b.txt': 'two' });
  const state = () => [checkoutState(repository), repository.git('for-each-ref', 'refs/heads')];
  async function refused(message: string | RegExp) {
    const before = state();
    await expect(mergeStack(project, id, 'merge')).rejects.toThrow(message);
    expect(state()).toEqual(before);
  }
  hook(repository, 'pre-commit', 'test ! -f b.txt || { echo "b.txt is not formatted"; exit 1; }');
  await refused('b.txt is not formatted');
  rmSync(path.join(repository.root, '.git/hooks/pre-commit'));

  repository.git('config', 'commit.gpgsign', 'true');
  repository.git('config', 'gpg.program', 'false');
  await refused(/failed to sign/);
  repository.git('config', 'commit.gpgsign', 'false');

  repository.write({ 'src/link.js': '// mine\n' });
  await refused('overlaps your uncommitted work in src/link.js');
  repository.write({ 'src/link.js': SHOP['src/link.js'], 'staged.txt': 'mine' });
  repository.git('add', '-A');
  await refused('staged changes in staged.txt');
  repository.git('reset', '-q');

  await mergeStack(project, id, 'squash');
  expect(repository.git('show', '--format=%an: %B', '--name-only').split(/\n+/)).toEqual([
    ...['Test: Charge customer', 'Step 1', 'Step 2'],
    ...['b.txt', 'src/link.js'],
  ]);
  expect(existsSync(path.join(repository.root, 'staged.txt'))).toBe(true);
});

test('conflicts are previewed, and merging the base into a branch by hand resolves them', async () => {
  const { project, id, act, repository } = await byHand(
    { 'a.txt': 'one\n', '.env': 'A=1\n' },
    { 'src/link.js': '// stack\n' },
  );
  const { git } = repository;
  const { key } = await previewStackMerge(project, id);
  repository.write({ 'src/link.js': '// main\n' });
  repository.commit();
  await expect(mergeStack(project, id, 'merge', key)).rejects.toThrow('since the preview');
  expect((await previewStackMerge(project, id)).merges).toEqual([
    { branch: 'charge-customer-2', into: 'charge-customer-1', conflicts: [] },
    { branch: 'charge-customer-1', into: 'main', conflicts: ['src/link.js'] },
  ]);
  await expect(mergeStack(project, id, 'merge')).rejects.toThrow('conflicts with main in src/link.js');

  const { worktree } = await act('editByHand', 2);
  expect(() => git('-C', worktree, 'merge', 'main')).toThrow();
  await expect(act('run')).rejects.toThrow('merge is unfinished');
  writeFiles(worktree, { 'src/link.js': '// both\n' });
  git('-C', worktree, 'commit', '-qam', 'Merge main');
  await act('run');

  // An earlier branch is amended in the user's own checkout, and merges without the later one running again.
  git('switch', '-q', 'charge-customer-1');
  repository.write({ 'a.txt': 'amended\n' });
  git('commit', '-qa', '--amend', '--no-edit');
  git('switch', '-q', 'main');
  const { warnings } = await mergeStack(project, id, 'merge');
  expect(warnings).toEqual([
    expect.stringContaining('charge-customer-1 has changed'),
    expect.stringContaining('commits .env'),
  ]);
  expect([repository.read('a.txt'), repository.read('src/link.js')]).toEqual(['amended\n', '// both\n']);
  expect(git('log', '--format=%an')).not.toContain('Fixwright');
});

test('work done by hand outlasts an edit of an earlier task, and what is left in the worktree is kept', async () => {
  const { project, id, act, view, repository } = await openTestStack([
    'Add customer',
    'pause: Write the key',
  ]);
  writeFiles((await act('run')).worktree, { 'src/key.js': '// by hand\n' });
  await act('run');
  writeFiles((await act('editByHand', 1)).worktree, { 'src/edit.js': '// edited\n' });
  expect(statesOf(await act('run'))).toEqual(['done', 'by-hand']);
  writeFiles((await act('run')).worktree, { 'src/late.js': '// late\n' });

  const { warnings } = await mergeStack(project, id, 'squash');
  expect(repository.git('diff', '--name-only', 'main~1', 'main')).toBe(
    'src/customer.js\nsrc/edit.js\nsrc/key.js',
  );
  expect(warnings).toEqual([
    'No test has verified charge-customer-1.',
    expect.stringContaining('not part of the stack'),
  ]);
  const left = await recoverWork(project, id, (await view()).superseded.at(-1).id);
  expect(repository.git('show', `${left}:src/late.js`)).toBe('// late');

  writeFiles(worktreeOf(project, id, 'by-hand').folder, { 'notes.txt': 'mine' });
  await deleteStack(project, id);
  const kept = repository.git('for-each-ref', '--format=%(refname)', 'refs/fixwright-kept');
  expect(repository.git('show', `${kept}:notes.txt`)).toBe('mine');
});

test('a task’s proof is stale once its branch is edited, or the stack merges on newer commits', async () => {
  const { project, id, act, view, repository } = await openTestStack(['Add customer']);
  const job = project.store.jobs.get((await act('run')).entries[0].job.id);
  const run = {
    id: '1',
    purpose: 'test',
    command: 'test',
    folder: '',
    ending: 'passed',
    milliseconds: 1,
    on: 'change',
  };
  const proveTip = async () => {
    const tree = repository.git('rev-parse', `${(await view()).entries[0].tip}^{tree}`);
    const proof = { ...job.work.proof, result: 'proven', tree, runs: [run] };
    project.store.jobs.update(project.store.jobs.get(job.id), { work: { ...job.work, proof } });
  };
  const isStale = async () => (await view()).entries[0].job.proofIsStale;
  await proveTip();
  repository.write({ 'notes.txt': 'Mine\n' });
  expect(await isStale()).toBe(false);

  writeFiles((await act('editByHand', 1)).worktree, { 'src/edit.js': '// edited\n' });
  await act('run');
  expect(await isStale()).toBe(true);
  expect((await previewStackMerge(project, id)).warnings).toEqual([
    'The proof of charge-customer-1 is stale.',
  ]);

  await proveTip();
  repository.commit();
  await mergeStack(project, id, 'squash');
  expect(await isStale()).toBe(true);
});

test('a held task can be edited by hand', async () => {
  const notes = [{ path: 'src/customer.js', line: 2, text: 'Return two.' }];
  const { act } = await openTestStack(['Add customer'], { answers: { review: { notes } } });
  expect((await act('run')).entries).toMatchObject([
    { state: 'held', reason: expect.stringContaining('Return two.') },
  ]);
  writeFiles((await act('editByHand', 1)).worktree, {
    'src/customer.js': 'export const customer = () => 2;\n',
  });
  expect(await act('run')).toMatchObject({ state: 'ready', entries: [{ isEditedByHand: true }] });
});

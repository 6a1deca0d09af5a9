import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { outline } from '../../src/codebase/parse/outline';
import { editFile, writeWhole } from '../../src/edits/tool-edits';
import { changesBetween, commitKept, commitPathsFrom, patchBetween } from '../../src/git/changes';
import { snapshotTree } from '../../src/git/commits';
import { askEditorForEncodings } from '../../src/git/encoding';
import { advanceCheckout, previewLanding } from '../../src/git/land';
import { readFiles } from '../../src/git/trees';
import { Worktree } from '../../src/git/worktree';
import { computeRisks } from '../../src/stages/testing/risks';
import { Sources } from '../../src/stages/prompts/sources';
import { textFilesAmong } from '../../src/stages/prompts/text-files';
import { refusalOf } from '../edits/support';
import { makeRepository, scratchFolder } from '../support/repository';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const lines = (word: string, first = 'one', last = 'two') => `${word} ${first}\nmiddle ${word}\n${last}\n`;
const codebaseAt = (root: string) => ({
  root,
  outline,
  dependents: async () => ({ callers: [], importers: [] }),
});

function letEditorSay(encoding: string) {
  askEditorForEncodings(() => encoding);
  onTestFinished(() => askEditorForEncodings(undefined));
}

test.each([
  {
    by: '.editorconfig',
    word: 'é€',
    bytes: '\xe9\x80',
    more: {
      '.gitattributes': '*.txt diff=cpp\n',
      '.editorconfig': '[*]\ncharset = utf-8\n[*.{txt,c}]\ncharset = latin1\n',
    },
  },
  {
    by: 'a coding comment',
    word: '日本',
    bytes: '\x93\xfa\x96\x7b',
    head: '# -*- coding: cp932 -*- \x87\x90\n',
  },
  { by: 'the editor', word: 'Жд', bytes: '\xc6\xe4', editor: 'windows1251' },
  { by: 'a byte order mark', word: '日本', bytes: '日本', write: utf16 },
])('a file whose encoding is named by $by is shown, edited and delivered in it', async (given) => {
  const { word, bytes, more = {}, head = '', editor, write = latin1 } = given;
  if (editor) letEditorSay(editor);
  const name = 'src/a.txt';
  const {
    root,
    git,
    commit,
    bytes: onDisk,
  } = makeRepository({ ...more, [name]: write(head + lines(bytes)) });
  const base = git('rev-parse', 'HEAD');
  const sources = await Sources.at({ root, codebase: codebaseAt(root) }, base);
  expect((await sources.open(name)).lines).toContain(`middle ${word}`);

  await editFile({ root, outline }, name, { old: `${word} one`, new: `${word} ${word}` });
  await editFile({ root, outline }, name, { old: 'two', new: 'three' });
  const edited = write(head + lines(bytes, bytes, 'three'));
  expect(onDisk(name)).toEqual(edited);
  const fixed = commit();
  expect(await textFilesAmong(root, [base, fixed], [name])).toEqual([name]);
  const changes = await changesBetween(root, base, fixed);
  expect(changes[0].hunks.map(({ added }) => added.join().trim())).toEqual([`${word} ${word}`, 'three']);
  const kept = await commitKept(root, base, changes, (hunk) => hunk === changes[0].hunks[0]);
  expect((await readFiles(root, kept, [name])).get(name)).toEqual(write(head + lines(bytes, bytes)));

  expect(await patchBetween(root, base, fixed, { context: 1 })).toContain(
    `\n middle ${word}\n-two\n+three\n`,
  );
  git('reset', '-q', '--hard', base);
  execFileSync('git', ['apply'], { cwd: root, input: await patchBetween(root, base, fixed) });
  expect(onDisk(name)).toEqual(edited);
});

test('hunks keep their ids and bytes where the encoding is not known', async () => {
  const { root, git, write, commit } = makeRepository({ 'a.txt': latin1(lines('\x93\xfa')) });
  const base = git('rev-parse', 'HEAD');
  write({ 'a.txt': latin1(lines('\x93\xfa', '\x81\x40')) });
  const fixed = commit();
  const unknown = await changesBetween(root, base, fixed);
  expect(await textFilesAmong(root, [base, fixed], ['a.txt'])).toEqual([]);
  expect(git('diff', fixed, await commitKept(root, base, unknown, () => true))).toBe('');
  letEditorSay('shiftjis');
  expect((await changesBetween(root, base, fixed))[0].hunks).toMatchObject([
    { id: unknown[0].hunks[0].id, added: ['日 \u3000\n'] },
  ]);
});

test('files are written as working-tree-encoding says, and what an encoding lacks is refused', async () => {
  const { root, git, commit, bytes } = makeRepository({
    '.gitattributes': '*.rc working-tree-encoding=CP1252\n*.ps1 working-tree-encoding=UTF-16\n',
    'a.rc': 'cafe\n',
  });
  await editFile({ root, outline }, 'a.rc', { old: 'cafe', new: 'café' });
  await writeWhole({ root, outline }, 'b.ps1', 'exit\n');
  expect([bytes('a.rc'), bytes('b.ps1')]).toEqual([latin1('café\n'), utf16('exit\n')]);
  expect(await refusalOf(editFile({ root, outline }, 'a.rc', { old: 'é', new: '→' }))).toMatch(
    /a.rc is in windows-1252, which has no →/,
  );
  commit();
  expect(git('show', 'HEAD:a.rc', 'HEAD:b.ps1')).toBe('café\nexit');
});

test('the plan names each file that is not UTF-8 as a high risk, with the remedy', async () => {
  const files = { 'a.txt': latin1('café\n'), 'b.txt': utf16('a\n'), 'c.txt': 'café\n' };
  const { root, git } = makeRepository(files);
  const planned = Object.keys(files).map((name) => ({ path: name, action: 'change', functions: [] }));
  const risks = await computeRisks(
    codebaseAt(root),
    { commit: git('rev-parse', 'HEAD'), uncommitted: [] },
    planned,
  );
  expect(risks.filter(({ level }) => level === 'high').map(({ text }) => text)).toEqual([
    expect.stringMatching(/^a.txt is not UTF-8, so it cannot be edited.*\.editorconfig/),
    expect.stringMatching(/^b.txt is not UTF-8, and is edited as utf-16le/),
  ]);
});

function withScript() {
  const repository = makeRepository({ 'old.sh': '#!/bin/sh\necho a\n' });
  repository.git('update-index', '--chmod=+x', 'old.sh');
  repository.git('commit', '-q', '-m', 'Make it a script');
  repository.git('reset', '-q', '--hard');
  const modes = (commit: string) => repository.git('ls-tree', commit).replace(/ blob \w+\t/g, ' ');
  return { ...repository, base: repository.git('rev-parse', 'HEAD'), modes };
}

test.each(['moved', 'written anew'])(
  'a script that is %s stays executable through hunks and Apply',
  async (way) => {
    const { root, git, write, base, modes } = withScript();
    const { mode } = statSync(path.join(root, 'old.sh'));
    if (way === 'moved') renameSync(path.join(root, 'old.sh'), path.join(root, 'new.sh'));
    else rmSync(path.join(root, 'old.sh'));
    write({ 'new.sh': '#!/bin/sh\necho b\n', 'notes.txt': 'a\n' });
    const head = await commitPathsFrom(
      root,
      base,
      await snapshotTree(root),
      ['old.sh', 'new.sh', 'notes.txt'],
      'Move',
    );
    expect(modes(head)).toBe('100755 new.sh\n100644 notes.txt');

    git('reset', '-q', '--hard');
    git('clean', '-qf');
    const changes = await changesBetween(root, base, head);
    const kept = await commitKept(root, base, changes, (hunk) => hunk.path !== 'notes.txt');
    await advanceCheckout(root, await previewLanding(root, { from: base, to: kept }), kept);
    expect([modes('HEAD'), git('status', '--short')]).toEqual(['100755 new.sh', '']);
    expect(statSync(path.join(root, 'new.sh')).mode).toBe(mode);
  },
);

test('a worktree commits a moved script as executable where the disk has no modes', async () => {
  const { root, git, base, modes } = withScript();
  git('config', 'core.fileMode', 'false');
  const worktree = new Worktree(root, scratchFolder(), { id: 'a', branch: 'fixwright/a' });
  await worktree.moveTo(base);
  renameSync(path.join(worktree.folder, 'old.sh'), path.join(worktree.folder, 'new.sh'));
  expect(modes(await worktree.commit(['old.sh', 'new.sh'], 'Move'))).toBe('100755 new.sh');
});

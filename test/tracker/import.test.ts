import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createIssue, updateIssue } from '../../src/app/tracker/issues';
import { importIssues } from '../../src/app/tracker/import';
import { importInBackground } from '../../src/app/tracker/import-in-background';
import { openInput } from '../../src/cli/read-issue';
import { readIssueFile } from '../../src/issue-files/read';
import { priorityNamed, priorityOfLabels, statusNamed } from '../../src/forge/issues/words';
import { runCli } from '../support/cli';
import { openTestProject } from '../support/project';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';

const fixture = (name: string) => readFileSync(`test/fixtures/issues/${name}`, 'utf8');
const read = async (name: string, text = fixture(name)) => (await readIssueFile(name, text)).issues;

async function importer() {
  const { project } = await openTestProject();
  const load = (name: string, content: string | Buffer = fixture(name), encoding?: string) =>
    importIssues(project, { name, bytes: Readable.from([Buffer.from(content)]), encoding });
  const loadAt = async (location: string, text: string) =>
    importIssues(project, {
      name: path.basename(location),
      location,
      bytes: Readable.from([Buffer.from(text)]),
    });
  return { project, load, loadAt, stored: () => project.store.issues.list() };
}

test('Jira: repeated labels and comments, its priorities, and a status of the team’s own', async () => {
  expect(await read('jira.csv')).toMatchObject([
    {
      key: 'SHOP-1',
      title: 'Total ignores quantities, again',
      body: 'Call it with "quantity": 3.\n\nThe total is 2, not 6.\n\nSteps to Reproduce:\nAdd three pens',
      priority: 'urgent',
      labels: ['cart', 'regression'],
      status: 'open',
      comments: [
        { author: undefined, body: 'Also on the receipt; see there.' },
        { author: 'support', body: 'Since 2.1' },
      ],
    },
    { title: 'Größe is cut off', priority: 'low', labels: ['ui'], status: 'closed', comments: [] },
    { title: 'Add vouchers', body: '', priority: 'normal', labels: [], status: 'open' },
  ]);
});

test('Trello, Linear, GitLab and gh', async () => {
  expect(await read('trello.csv', 'Card Name,Card Description,Labels\nCrash,On save,bug')).toMatchObject([
    { title: 'Crash', body: 'On save', labels: ['bug'] },
  ]);
  expect(await read('linear.csv')).toMatchObject([
    {
      key: 'ENG-7',
      body: '- open the cart\n- pay',
      priority: 'urgent',
      labels: ['Bug', 'Payments'],
      status: 'open',
    },
    { key: 'ENG-8', priority: 'normal', status: 'closed' },
  ]);
  const gitLab = await read('gitlab.csv');
  expect(gitLab).toMatchObject([
    {
      body: 'After a reset,\nit asks again.',
      priority: 'high',
      labels: ['bug', 'priority::high'],
      status: 'open',
    },
    { key: 'gitlab.example.invalid/acme/shop#5', status: 'closed' },
  ]);
  expect(gitLab[0].origin).toMatchObject({ owner: 'acme', repository: 'shop', number: 4 });
  expect(await read('gh.json')).toMatchObject([
    {
      body: 'It is 2.\nIt should be 6.',
      priority: 'high',
      comments: [{ author: 'support', body: 'Since 2.1' }],
      origin: { host: 'github.com', owner: 'acme', repository: 'shop', number: 7 },
    },
    { title: 'Old banner', status: 'closed' },
  ]);
});

const CRASH = { title: 'Crash', body: 'On save' };
test.each([
  ['a.csv', 'sep=;\r\nTITLE;Description\r\nCrash;On save\r\n', [CRASH]],
  ['a.csv', 'Summary\nBugs, December\n,\n title , BODY ,\n,,\nCrash, "On save",\n\ntitle,body,\n', [CRASH]],
  ['a.txt', 'Title\tLabels\tDescription\rCrash\t\tOn save\r', [CRASH]],
  ['a.csv', '```csv\nTitle,Body\nCrash,On save\n```\n', [CRASH]],
  ['a.json', '[{"title":"Crash","number":null}]', [{ title: 'Crash', serial: undefined }]],
  ['a.csv', 'Title,Type,Stage,Urgent\nCrash,Bug,Done,No', [{ title: 'Crash' }]],
  ['a.txt', 'Import fails\n\nname,description\npen,blue', [{ title: 'Import fails' }]],
  ['a.csv', 'Title|Summary\nCrash|On save', [CRASH]],
  ['a.csv', 'ID,Description\n1,"Crash\nOn save"', [CRASH]],
  [
    'a.csv',
    'Title\nCrash, then a hang\n"Slow, too"',
    [{ title: 'Crash, then a hang' }, { title: 'Slow, too' }],
  ],
  ['a.tsv', 'Title\tBody\n"Save" fails\tOn a 5" screen', [{ title: '"Save" fails', body: 'On a 5" screen' }]],
  [
    'a.csv',
    'Task,Done\nA,FALSE\nB,TRUE\nC,0%',
    [{ status: 'open' }, { status: 'closed' }, { status: 'open' }],
  ],
  ['a.csv', 'Title,Status\nA,Not done\nB,Won’t Fix', [{ status: 'open' }, { status: 'closed' }]],
  ['gh', '7\tOPEN\tCrash\tbug, ui\t2026-12-01T10:00:00Z\n', [{ title: 'Crash', labels: ['bug', 'ui'] }]],
  ['gh', '{"title":"Crash","body":"On save"}\n{"title":"B","body":null}', [CRASH, { body: '' }]],
  ['a.md', '# Crash\r\n\r\nOn save\r\n', [CRASH]],
  ['a.md', '---\ntitle: Crash\nlabels: bug, P0\n---\nOn save', [{ ...CRASH, priority: 'urgent' }]],
  [
    'a.txt',
    '[Bug] Crash\n\nSummary\nOn save, often',
    [{ title: '[Bug] Crash', body: 'Summary\nOn save, often' }],
  ],
])('%s as people save it: %j', async (name, text, expected) => {
  expect(await read(name, text)).toMatchObject(expected);
});

test('any cell comes back as it was written, under any separator', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.string({ unit: fc.constantFrom(...'a ,;|\t"\né') }), { minLength: 1 }),
      fc.constantFrom(...',;\t|'),
      async (bodies, separator) => {
        const rows = bodies.map((body, at) => `T${at}${separator}"${body.replaceAll('"', '""')}"`);
        const issues = await read('a.csv', [`Title${separator}Description`, ...rows].join('\n'));
        expect(issues.map(({ body }) => body)).toEqual(bodies.map((body) => body.trim()));
      },
    ),
  ));

test('priorities by name and by label', () => {
  const names = [
    'Blocker',
    'P0',
    '1 - Critical',
    'Major',
    '2.0',
    '2 - Medium',
    'No priority',
    'Low priority',
    'soon',
  ];
  expect(names.map(priorityNamed).join()).toBe('urgent,urgent,urgent,high,high,normal,normal,low,');
  const labels = [['priority: low', 'P-high'], ['low-priority'], ['low hanging', 'major', '1']];
  expect(labels.map(priorityOfLabels)).toEqual(['high', 'low', 'normal']);
});

test('Excel’s Unicode text and a byte-order mark are read; another encoding must be named', async () => {
  const { load, stored } = await importer();
  await load('a.txt', Buffer.from('\ufeffTitle\tDescription\r\n修复 café\t€5\r\n', 'utf16le'));
  await load('b.csv', '\ufeff"Title",Description\n修复 café,€5');
  expect(stored()).toMatchObject([{ title: '修复 café', body: '€5' }]);
  const western = Buffer.from('Title\ncaf\xe9 \x805', 'latin1');
  await expect(load('c.csv', western)).rejects.toThrow('c.csv is not UTF-8');
  expect((await load('c.csv', western, 'windows-1252')).issues[0].title).toBe('café €5');
});

test('a file that cannot be read whole stores nothing, and the message names the place', async () => {
  const { load, stored } = await importer();
  for (const [name, text, message] of [
    ['a.csv', 'Title,Body\nA,a\nB,one, two', 'Row 3 of a.csv has more cells'],
    ['a.csv', 'Title,Body\nA,a\nB,"open\nC,c', 'Row 3 of a.csv has a quotation mark'],
    ['a.csv', 'Title,Body\nA,"open\nB,5" wide\nC,c', 'Row 2 of a.csv has a quotation mark'],
    ['a.csv', 'Crash,On save', 'no column named Title'],
    ['a.csv', 'What,Why,Kind\nCrash,On save,bug\nSlow,On load,chore', 'no column named Title'],
    ['a.rtf', '{\\rtf1\\ansi Crash}', 'Save it as plain text'],
    ['a.json', '[{"title":"A"},{"number":2}]', 'Entry 2 of a.json has no usable "title"'],
    ['a.json', '[{"title":"A"', 'not valid JSON'],
    ['a.json', JSON.stringify([{ title: 'A', body: 'x'.repeat(1e6) }]), 'longer than 1,000,000'],
    ['a.md', ' \n', 'is empty'],
    ['a.xlsx', 'PK', 'Save it as CSV'],
  ])
    await expect(load(name, text)).rejects.toThrow(message);
  expect(stored()).toEqual([]);
  expect((await load('a.csv', 'Title,Priority\nA,Soon\n,High')).warnings).toEqual([
    'Rows with no title or description were skipped: 3.',
    'These priorities are not known, and count as normal: "Soon".',
  ]);
});

test('importing twice adds nothing, and follows the tracker’s edits but for the user’s own', async () => {
  const { project, load, stored } = await importer();
  const { issues } = await load('jira.csv');
  expect((await load('jira.csv')).summary).toBe('0 added, 0 updated, 3 unchanged');
  updateIssue(project, issues[0].id, { title: 'My title', priority: 'low' });
  updateIssue(project, issues[2].id, { body: 'My notes', status: 'closed' });
  const edited = fixture('jira.csv')
    .replace('not 6', 'not six')
    .replace('Größe is cut off', 'Size is cut off')
    .replace('2:30 PM,,,,', '2:30 PM,,,,Their notes');
  const again = await load('Jira (1).csv', edited);
  expect(again.issues).toMatchObject([
    { id: issues[0].id, title: 'My title', priority: 'low', body: expect.stringContaining('not six') },
    { id: issues[1].id, title: 'Size is cut off' },
    { id: issues[2].id, body: 'My notes', status: 'closed' },
  ]);
  expect(again.warnings).toEqual([expect.stringContaining('your version was kept: "Add vouchers"')]);
  expect(stored()).toHaveLength(3);
});

test('without keys, an edited row is recognised, and another file’s issue is not taken for it', async () => {
  const { project, load, stored } = await importer();
  const long = 'The total is wrong for three pens in a cart';
  const own = createIssue(project, { title: 'Typed', body: 'here' });
  const ids = async (name: string, text: string) => (await load(name, text)).issues.map(({ id }) => id);
  const first = await ids('a.csv', `Title,Body\nCrash,one\nCrash,two\nTotal,${long}\nTyped,here\nTyped,here`);
  expect([first.length, first[3]]).toEqual([4, own.id]);
  updateIssue(project, first[0], { title: 'Renamed here' });
  expect(await ids('a (1).csv', `Title,Body\nCrash,one\nCrash,2\nSum,${long}`)).toEqual(first.slice(0, 3));
  expect(stored()).toHaveLength(4);

  const numbered = await ids('b.csv', 'ID,Title,Body\nBUG-1,Slow,x\nBUG-2,Slow,x');
  expect(await ids('b.csv', 'ID,Title,Body\nBUG-2,Slow,y\nBUG-1,Slower,x')).toEqual(numbered.toReversed());
  await load('b.csv', 'ID,Title,Body\nBUG-1,Quite another,z');
  await load('one.md', 'Hang\n\nOn save');
  await load('two.md', 'Hang\n\nOn load');
  await load('two.md', 'Hang\n\nOn every load');
  expect(
    stored()
      .map(({ body }) => body)
      .sort(),
  ).toEqual(['one', '2', long, 'here', 'x', 'y', 'z', 'On save', 'On every load'].sort());
});

test('the command line imports, lists and filters, and takes its own list back', async () => {
  const repo = ['--repo', makeRepository({ 'a.js': '' }).root];
  const imported = await runCli(['issues', 'import', 'test/fixtures/issues/gh.json', ...repo]);
  expect(imported.json[0]).toEqual({
    id: expect.any(String),
    title: 'The total ignores quantities',
    body: 'It is 2.\nIt should be 6.\n\nComment by support:\nSince 2.1',
    priority: 'high',
    labels: ['bug', 'P1'],
    status: 'open',
  });
  const again = await runCli(['issues', 'import', '-', ...repo], { input: JSON.stringify(imported.json) });
  expect([again.json, again.stderr]).toEqual([imported.json, '0 added, 0 updated, 2 unchanged.\n']);
  expect((await runCli(['issues', 'list', '--label', 'BUG', ...repo])).json).toEqual([imported.json[0]]);
  const refused = await runCli(['issues', 'import', '-', ...repo], { input: Buffer.from([0xe9]) });
  expect(refused).toMatchObject({ exitCode: 2, json: { error: expect.stringContaining('--encoding') } });
});

test.for([
  [
    'note.txt',
    'Export is empty\n\nIt has only:\nname\tdescription\nfoo\tbar\n\nIt should have all rows.\n',
    [{ title: 'Export is empty' }],
  ],
  [
    'reports.csv',
    'Date,Name,Issue,Details\n1/2/2026,Ann,Checkout crashes,On pay\n',
    [{ title: 'Checkout crashes', body: 'On pay' }],
  ],
  [
    'bugs.csv',
    'Bug ID,Bug Name,Description,Status\n1,Login fails,On enter,Fixed? needs check\n',
    [{ title: 'Login fails', status: 'open' }],
  ],
  [
    'form.csv',
    'Timestamp,What went wrong?,Severity\n1/2/2026,Pay fails,High\n',
    [{ title: 'Pay fails', priority: 'high' }],
  ],
  ['jira.csv', 'Summary,Status,Status Category\nSlow,Rejected,In Progress\n', [{ status: 'open' }]],
  [
    'view.txt',
    'title:\tView bug\nstate:\tOPEN\nlabels:\tbug\nmilestone:\t\nnumber:\t12\n--\nThe body\n',
    [{ title: 'View bug', body: 'The body', labels: ['bug'] }],
  ],
  [
    'list.txt',
    '9\tOPEN\t"Save"\t\t2026\n8\tCLOSED\t"Unclosed\t\t2026\n',
    [{ title: '"Save"' }, { title: '"Unclosed', status: 'closed' }],
  ],
])('%s is read as its writer meant it', async ([name, text, issues]) => {
  expect(await read(name, text)).toMatchObject(issues);
});

test('two exports of one issue, with and without its address, are one issue', async () => {
  const { load, stored } = await importer();
  const whole = JSON.stringify([
    { number: 7, title: 'Slow', body: 'Very.', url: 'https://github.com/acme/shop/issues/7' },
  ]);
  await load('whole.json', whole);
  await load('short.json', '[{"number": 7, "title": "Slow"}]');
  await load('whole.json', whole);
  expect(stored()).toMatchObject([{ title: 'Slow', body: 'Very.', origin: { number: 7 } }]);
});

test('rows that share a title are issues of their own, and each follows its own row', async () => {
  const { loadAt } = await importer();
  const load = (...rows: string[]) => loadAt('/a/issues.csv', ['Title,Comment,Priority', ...rows].join('\n'));
  const first = await load('Crash,On save,High', 'Crash,On load,Low', 'Crash,On load,Low');
  const [onSave, onLoad] = first.issues.map(({ id }) => id);
  expect(first).toMatchObject({
    summary: '2 added, 0 updated, 0 unchanged',
    warnings: ['Duplicate rows were skipped: 1.'],
  });
  expect((await load('Crash,On load,Urgent', 'Crash,When saving,High')).issues).toMatchObject([
    { id: onLoad, priority: 'urgent' },
    { id: onSave, comments: [{ body: 'When saving' }] },
  ]);
  expect((await load('Crash,On exit,Low', 'Crash,When saving,High', 'Crash,On load,Urgent')).summary).toBe(
    '1 added, 0 updated, 2 unchanged',
  );
});

test.for([
  ['Title,Body', 'Login fails,On Safari\nSlow,x', 'Login fails,The token expires\nTypo,y'],
  ['ID,Title,Body', '1,Login fails,On Safari\n2,Slow,x', '1,Login fails,The token expires\n2,Typo,y'],
  ['Title,Priority', 'Update docs,High\nSlow,Low', 'Update docs,Low\nTypo,Low'],
])(
  'an unrelated file of the same name overwrites nothing, wherever it lies: %s',
  async ([head, ...files]) => {
    const { project, load, loadAt, stored } = await importer();
    const ways = [
      (text: string, at: number) => loadAt(`/${at}/issues.csv`, text),
      (text: string) => loadAt('/downloads/issues.csv', text),
      (text: string) => load('issues.csv', text),
    ];
    for (const way of ways) {
      for (const [at, rows] of files.entries())
        expect((await way(`${head}\n${rows}`, at)).summary).toBe('2 added, 0 updated, 0 unchanged');
      for (const { id } of stored()) project.store.issues.remove(id);
    }
  },
);

test('files of one name are told apart by where they are', async () => {
  const { project } = await importer();
  const folder = scratchFolder();
  const load = async (name: string, body: string) => {
    writeFiles(folder, { [name]: `Title,Body\nLogin fails,${body}` });
    return (await importIssues(project, openInput(path.join(folder, name)))).issues[0].id;
  };
  const id = await load('web/issues.csv', 'On Safari');
  expect(await load('app/issues.csv', 'On Safari for iOS')).not.toBe(id);
  expect(await load('web/issues.csv', 'The cookie is dropped')).toBe(id);
});

test('what was imported with no location, as version 0.1.0 did, is still recognised', async () => {
  const { load, loadAt } = await importer();
  await load('issues.csv', 'Title,Body\nCrash,On save\nSlow,On load\nTypo,In the menu');
  await load('bug.md', 'Hang\n\nIt hangs on a large file.');
  const sheet = await loadAt('/a/issues.csv', 'Title,Body\nCrash,Rewritten\nSlow,On load\nNew,One');
  const note = await loadAt('/a/bug.md', 'Hang\n\nIt hangs on a very large file, of 2 GB.');
  expect([sheet.summary, note.summary]).toEqual([
    '1 added, 1 updated, 1 unchanged',
    '0 added, 1 updated, 0 unchanged',
  ]);
});

test.for([
  [
    'closed',
    ['Removed', '5 - Closed', '✅ Done', 'Closed - not a bug', 'Cannot Reproduce', 'WONTFIX', '已关闭'],
  ],
  ['open', ['Closed - reopened', 'Done (Re-opened)', 'Not done', 'Active', 'To Do', 'Resolved, needs QA']],
  [undefined, ['Duplicate?', 'Fixed in part', 'Review done', 'Parked', 'Donec', '']],
])('statuses that mean %s', ([status, names]) => {
  expect(names.filter((name) => statusNamed(name) !== status)).toEqual([]);
});

test('the summary counts closed issues, and a status that is not known is named', async () => {
  const { load } = await importer();
  const sheet =
    'Title,Status,Resolution\nA,Closed - reopened,Fixed\nB,Removed,\nC,Parked,\nD,Live,Done\nE,Active,';
  const first = await load('a.csv', sheet);
  expect(first.issues.map(({ status }) => status)).toEqual(['open', 'closed', 'open', 'closed', 'open']);
  expect(first).toMatchObject({
    summary: '5 added (2 as closed), 0 updated, 0 unchanged',
    warnings: ['These statuses are not known, and count as open: "Parked".'],
  });
  expect((await load('a.csv', sheet.replace('Active', 'Done'))).summary).toBe(
    '0 added, 1 updated (1 as closed), 4 unchanged',
  );
});

test('Azure DevOps: a column of titles for each level, and rich text', async () => {
  const sheet = [
    'ID,Work Item Type,Title 1,Title 2,State,Description,Repro Steps',
    '1,Feature,Checkout,,Active,<div>Pay&nbsp;by card</div><div>if a &lt; b</div>,<div><br></div>',
    '2,Bug,,<b> shows in the cart,Removed,"See <a href=""https://example.invalid/log"">the log</a>",<ol><li>Add<li>Pay</li></ol>',
    '3,Bug,,In Markdown,New,It prints `<b>x</b>`,',
  ];
  expect(await readIssueFile('a.csv', sheet.join('\n'))).toMatchObject({
    issues: [
      { title: 'Checkout', body: 'Pay by card\nif a < b', status: 'open' },
      {
        title: '<b> shows in the cart',
        body: 'See the log [https://example.invalid/log]\n\nRepro Steps:\n 1. Add\n 2. Pay',
        status: 'closed',
      },
      { body: 'It prints `<b>x</b>`' },
    ],
    warnings: [],
  });
});

test('in other sheets quoted HTML stays, and titles taken from descriptions are explained', async () => {
  const quoted = ['It renders <p>x</p>', '<div><button>Pay</button></div>'];
  const { issues, warnings } = await readIssueFile(
    'a.csv',
    ['Headline,Description', ...[...quoted, '<p>Crash</p><p>On save</p>'].map((cell) => `x,${cell}`)].join(
      '\n',
    ),
  );
  expect(issues.map(({ title }) => title)).toEqual([...quoted, 'Crash']);
  expect(warnings).toEqual([
    'a.csv has no column named Title or Summary, so each title is the first line of "Description".',
  ]);
  expect((await readIssueFile('a.csv', 'Title,Body\nA,a\n,Crash')).warnings).toEqual([
    'Rows with no title got their description’s first line: 3.',
  ]);
});

test('an issue of GitLab’s that 0.1.0 stored under its address is not imported twice', async () => {
  const { project, load } = await importer();
  const url = 'https://gitlab.com/acme/platform/shop/-/issues/7';
  const { id } = createIssue(project, { title: 'Old', body: '' });
  project.store.issues.sources.save({ issueId: id, key: url, file: 'old.csv', seen: {} });
  expect((await load('new.csv', `Title,URL\nNew,${url}\n`)).issues).toMatchObject([
    { id, origin: { owner: 'acme/platform', number: 7 } },
  ]);
});

test('the issues of a repository that was renamed are not stored twice', async () => {
  const { load, stored } = await importer();
  const from = (name: string) =>
    JSON.stringify([
      { title: 'Total', url: `https://github.com/acme/${name}/issues/7`, createdAt: '2026-01-01T10:00:00Z' },
    ]);
  await load('a.json', from('shop'));
  await load('a.json', from('store'));
  expect(stored()).toMatchObject([{ origin: { repository: 'store' } }]);
});

test('an import in a child process stores the issues, and reports a wrong encoding and a bad file', async () => {
  const { project } = await openTestProject();
  const run = (name: string, chunks: Buffer[], encoding?: string) =>
    importInBackground(project, { name, bytes: Readable.from(chunks), encoding });
  const sheet = [Buffer.from('Title\nGr'), Buffer.from('öße fehlt\n', 'latin1')];

  expect(await run('a.csv', sheet)).toBe('wrong encoding');
  await expect(run('a.json', [Buffer.from('[')])).rejects.toMatchObject({ problem: { kind: 'input' } });
  expect(await run('a.csv', sheet, 'windows-1252')).toEqual({
    summary: '1 added, 0 updated, 0 unchanged',
    warnings: [],
  });
  expect(project.store.issues.list().map(({ title }) => title)).toEqual(['Größe fehlt']);
});

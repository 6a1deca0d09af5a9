import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { Indexer } from '../../src/codebase/indexer';
import { search } from '../../src/codebase/rank/search';
import type { IndexReader } from '../../src/codebase/reader';
import { SearchResult, type SearchRequest } from '../../src/domain/codebase';
import { UNSURE } from '../../src/domain/job/understanding';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';

const SHOP = {
  'shop/cart.py': `from shop.money import round_cents


class Cart:
    def __init__(self):
        self.items = []

    def add(self, item):
        if item.count < 1:
            raise ValueError("cannot hold fewer than one piece")
        self.items.append(item)

    def total(self):
        return round_cents(sum(item.price * item.count for item in self.items))
`,
  'shop/money.py': `def round_cents(amount):
    return int(amount * 100) / 100
`,
  'shop/shipping.py': `# 配送料を計算する
def postage(parcel, target):
    return parcel.weight * target.rate
`,
  'shop/sales.py': `def progress(sold, target):
    return sold / target
`,
  'shop/links.py': `def anchor(href, target):
    return f'<a href="{href}" target="{target}">'
`,
  'tests/test_cart.py': `from shop.cart import Cart


def test_empty_cart_total():
    assert Cart().total() == 1
`,
  'README.md': '# Shop\n\nFill the cart and you will recieve a parcel.\n',
  'docs/setup.md': '# Setup\n\nInstall the wheel, then start the daemon on port 8080.\n',
  'settings.yaml': 'gateway:\n  timeout_seconds: 3\n',
};

async function indexed(files: Record<string, string>, options?: { commit: boolean }) {
  const repository = makeRepository(files, options);
  const indexer = new Indexer({ root: repository.root, indexFolder: scratchFolder('index-') });
  await indexer.update({ folders: [] });
  return { repository, reader: await indexer.reader() };
}

let shop: IndexReader;
beforeAll(async () => {
  shop = (await indexed(SHOP)).reader;
});

const find = async (text: string, more: Partial<SearchRequest> = {}, reader = shop) =>
  SearchResult.parse(await search(reader, { text, ...more }));
const paths = ({ files }: SearchResult) => files.map((file) => file.path);
const size = ({ context }: SearchResult) =>
  context.reduce((lines, { start, end }) => lines + end - start + 1, 0);
const shows = ({ context }: SearchResult, file: string, from: number, to = from) =>
  context.some(({ path, start, end }) => path === file && start <= from && to <= end);

describe('the first file', () => {
  test.each([
    ['a named function', 'round_cents drops a cent', 'shop/money.py', 'defines `round_cents`'],
    ['a quoted message', 'Crash\n\nIt says "cannot hold fewer than one piece"', 'shop/cart.py', 'quotes'],
    [
      'a Python frame',
      'Crash\n\n  File "/opt/app/shop/sales.py", line 2, in progress',
      'shop/sales.py',
      'stack trace',
    ],
    [
      'a Windows frame',
      'Crash\n\n  File "C:\\app\\shop\\sales.py", line 2, in progress',
      'shop/sales.py',
      'stack trace',
    ],
    [
      'a link',
      'Wrong\n\nSee https://example.com/o/r/blob/main/shop/links.py#L2',
      'shop/links.py',
      'named in the issue',
    ],
    [
      'a line that also gives a version',
      'Crash\n\nOn Python 3.12 round_cents fails',
      'shop/money.py',
      'round_cents',
    ],
    ['a heading', 'Crash\n\n## round_cents fails', 'shop/money.py', 'round_cents'],
    ['Japanese words', '配送料がおかしい', 'shop/shipping.py', 'mentions'],
    ['a name inside Japanese', 'round_centsの結果が違う', 'shop/money.py', 'round_cents'],
    ['a typo in the README', 'Typo in the README: "recieve"', 'README.md', 'named in the issue'],
    ['words that only a page has', 'The daemon starts on port 9090, not 8080', 'docs/setup.md', 'mentions'],
    ['a setting', 'Raise the gateway timeout_seconds to 30', 'settings.yaml', 'timeout_seconds'],
    [
      'a wrong test',
      'test_empty_cart_total expects the wrong value',
      'tests/test_cart.py',
      'test_empty_cart_total',
    ],
  ])('follows from %s', async (_kind, text, expected, reason) => {
    const [first] = (await find(text)).files;
    expect(first?.path).toBe(expected);
    expect(first?.reasons.join('; ')).toContain(reason);
  });

  test.each([
    ['in its name', { 'clock.py': 'x = 1\n', 'timezone.py': 'y = 1\n' }, 'timezone.py'],
    ['as one name', { 'a.py': 'x = wall + ceiling\n', 'b.py': 'x = wall + timezone\n' }, 'b.py'],
    ['side by side', { 'a.py': '# zone, wall, time\n', 'b.py': '# wall, time, zone\n' }, 'b.py'],
  ])('has two neighbouring words of the issue %s', async (_kind, files, expected) => {
    const { reader } = await indexed(files);
    expect(paths(await find('The wall shows a wrong time zone', {}, reader))[0]).toBe(expected);
  });

  test('is the source, though its test matches as well', async () => {
    expect(paths(await find('The total of an empty cart is wrong'))[0]).toBe('shop/cart.py');
  });

  test('is followed by the file that it calls into', async () => {
    const { files } = await find('Cart.total is off by a little');
    const source = files.filter((file) => file.path.startsWith('shop/'));
    expect(source.slice(0, 2).map((file) => file.path)).toEqual(['shop/cart.py', 'shop/money.py']);
    expect(source[1]?.reasons.join()).toContain('`total` calls');
  });

  test('is found in the middle of a megabyte of log', async () => {
    const log = Array.from(
      { length: 12_000 },
      (_, n) => `worker ${n.toString(36)} finished its batch in time\n`,
    ).join('');
    const text = `Crash\n\n${log}  File "/opt/shop/sales.py", line 2, in progress\n${log}`;
    expect(paths(await find(text))[0]).toBe('shop/sales.py');
  });

  test('needs no commit', async () => {
    const { reader } = await indexed(SHOP, { commit: false });
    expect(paths(await find('postage is too high', {}, reader))[0]).toBe('shop/shipping.py');
  });
});

describe('confidence', () => {
  test.each(['target is wrong, fix it', 'it is broken', 'ничего не работает', ''])(
    'is low for "%s"',
    async (text) => {
      const { evidence } = await find(text);
      expect(evidence.confidence).toBeLessThanOrEqual(UNSURE);
      expect(evidence.reasons).not.toEqual([]);
    },
  );

  test.each([
    'round_cents drops a cent',
    'postage is too high',
    'Bad sum\n\n`Cart.total()` ignores discounts',
  ])('is high for "%s"', async (text) => {
    expect((await find(text)).evidence.confidence).toBeGreaterThan(UNSURE);
  });

  test('rises with an answer that names a file', async () => {
    const result = await find('The one in shop/sales.py target is wrong, fix it');
    expect(paths(result)[0]).toBe('shop/sales.py');
    expect(result.evidence.confidence).toBeGreaterThan(UNSURE);
  });

  test('is nil in an empty repository', async () => {
    const { reader } = await indexed({});
    expect(await find('anything', {}, reader)).toMatchObject({
      files: [],
      context: [],
      evidence: { confidence: 0 },
    });
  });
});

test.each([
  ['a function', 'round_cents', 'shop/money.py'],
  ['a path', 'shop/sales.py', 'shop/sales.py'],
  ['a module', 'shop.links', 'shop/links.py'],
  ['a frame', 'File "shop/sales.py", line 2, in progress', 'shop/sales.py'],
  ['a message', 'cannot hold fewer than one piece', 'shop/cart.py'],
])("%s that a model guessed ranks, but is not told as the issue's word", async (_kind, guess, expected) => {
  const { files, evidence } = await find('It is broken', { extra: [guess] });
  expect(files.slice(0, 2).map((file) => file.path)).toContain(expected);
  const told = [...files.flatMap(({ reasons }) => reasons), ...evidence.reasons].join('\n');
  expect(told).not.toMatch(/issue (names|quotes|points at)|named in/);
});

describe("the user's word", () => {
  test.each(['shop/sales.py', 'shop/links.py', 'shop/shipping.py'])(
    'the open file %s breaks a tie',
    async (file) => {
      const result = await find('target is wrong', { hints: [{ kind: 'file', path: file }] });
      expect(result.files[0]).toMatchObject({
        path: file,
        reasons: expect.arrayContaining(['open in the editor']),
      });
    },
  );

  test('the open file does not outweigh a named function', async () => {
    const result = await find('round_cents drops a cent', {
      hints: [{ kind: 'file', path: 'shop/links.py' }],
    });
    expect(paths(result)[0]).toBe('shop/money.py');
  });

  test.each(['shop/cart.py', 'tests/test_cart.py'])('a selection in %s says what "this" is', async (file) => {
    const result = await find('fix this', {
      hints: [{ kind: 'selection', path: file, start: 5, end: 5 }],
      contextLines: 6,
    });
    expect(paths(result)[0]).toBe(file);
    expect(shows(result, file, 5)).toBe(true);
    expect(result.evidence.confidence).toBeGreaterThan(UNSURE);
  });

  test('pinned files come first and share even a small context', async () => {
    const pinned = ['README.md', 'shop/links.py'];
    const result = await find('round_cents drops a cent', { pinned, contextLines: 4 });
    expect(paths(result).slice(0, 3)).toEqual([...pinned, 'shop/money.py']);
    expect(result.context.map((place) => place.path)).toEqual(pinned);
  });

  test('a dropped file is in neither list', async () => {
    const result = await find('round_cents drops a cent', { dropped: ['shop/money.py'] });
    expect(paths(result)[0]).toBe('shop/cart.py');
    expect(JSON.stringify([paths(result), result.context])).not.toContain('money.py');
  });

  test('a pin reads nothing outside the repository', async () => {
    const { repository, reader } = await indexed(SHOP);
    const outside = scratchFolder();
    writeFiles(outside, { 'note.txt': 'private\n' });
    symlinkSync(outside, path.join(repository.root, 'out'), 'junction');
    const pinned = ['out/note.txt', path.relative(repository.root, path.join(outside, 'note.txt'))];
    const { context } = await find('postage', { pinned }, reader);
    expect(context.filter((place) => pinned.includes(place.path))).toEqual([]);
  });
});

describe('where a file opens', () => {
  const matchIn = async (file: string, text: string, reader = shop) =>
    (await find(text, { withMatches: true }, reader)).matches?.find(({ path }) => path === file);

  test('is known for every file listed, also beyond the context', async () => {
    const result = await find('Cart.total is off', { withMatches: true, contextLines: 3 });
    expect(result.files).toHaveLength(Object.keys(SHOP).length);
    expect(result.matches?.map(({ path }) => path)).toEqual(paths(result));
    expect(result.context).toEqual((await find('Cart.total is off', { contextLines: 3 })).context);
  });

  test.each([
    ['a named method', 'Cart.total is off', 'shop/cart.py', 13, 'Cart.total'],
    ['the function below its comment', 'postage is too high', 'shop/shipping.py', 2, 'postage'],
    [
      'a function, not the import of its name',
      'money is lost in round_cents',
      'shop/cart.py',
      13,
      'Cart.total',
    ],
    ['a quoted message', 'It says "cannot hold fewer than one piece"', 'shop/cart.py', 8, 'Cart.add'],
  ])('is at %s', async (_kind, text, path, line, name) => {
    expect(await matchIn(path, text)).toEqual({ path, line, name });
  });

  test('is at a named function inside another', async () => {
    const { reader } = await indexed({
      'plugin.js':
        'export function install(host) {\n  host.ready = true;\n  function shiftZone(time) {\n    return time;\n  }\n}\n',
    });
    expect(await matchIn('plugin.js', '`shiftZone` is off by an hour', reader)).toMatchObject({ line: 3 });
  });

  test('is the start of the function that its reason names, unless the issue gives a line', async () => {
    const body = '    value += 1\n'.repeat(200);
    const { reader } = await indexed({
      'run.py': `def other(journal):\n    if journal.early:\n        journal.flush()\n\n\ndef run_all(value):\n${body}    flush(journal)\n`,
    });
    const issue = 'The journal is flushed too early\n\nIt happens after `run_all`.';
    expect(await matchIn('run.py', issue, reader)).toMatchObject({ line: 6, name: 'run_all' });
    expect((await matchIn('run.py', `${issue} See run.py:150`, reader))?.line).toBeGreaterThan(120);
  });
});

describe('the context', () => {
  const filler = (from: number, count: number) =>
    Array.from(
      { length: count },
      (_, n) => `def step_${from + n}(value):\n    value += ${n}\n    return value\n\n`,
    ).join('');
  const wanted = 'def parse_header(line):\n    key, rest = line.split(":")\n    return key, rest\n\n';
  const long = `${filler(0, 200)}${wanted}${filler(200, 200)}`;

  test('starts with the whole function and the lines around it', async () => {
    const { reader } = await indexed({ 'wire.py': long });
    const result = await find('parse_header fails on two colons', {}, reader);
    expect(shows({ ...result, context: result.context.slice(0, 1) }, 'wire.py', 791, 813)).toBe(true);
    expect(size(result)).toBeLessThanOrEqual(400);
    expect((await find('parse_header fails', { contextLines: 0 }, reader)).context).toEqual([]);
  });

  test('holds the matching slice of a long function, and its signature', async () => {
    const body = (count: number) => '    value += 1\n'.repeat(count);
    const { reader } = await indexed({
      'run.py': `def run(value):\n${body(600)}    flush_journal(value)\n${body(600)}`,
    });
    const result = await find('The journal is flushed too early', { contextLines: 60 }, reader);
    expect([shows(result, 'run.py', 602), shows(result, 'run.py', 1)]).toEqual([true, true]);
    expect(size(result)).toBeLessThanOrEqual(60);
  });

  test("counts a commit's lines, and leaves out files that it lacks", async () => {
    const { repository, reader } = await indexed({ 'wire.py': long, 'header.py': 'HEADER = "parse"\n' });
    repository.write({ 'wire.py': `${wanted}${filler(0, 400)}` });
    rmSync(path.join(repository.root, 'header.py'));
    const commit = repository.commit();
    repository.git('checkout', '-q', 'HEAD~');
    const result = await find('parse_header fails', { commit, contextLines: 30 }, reader);
    expect(result.context[0]).toMatchObject({ path: 'wire.py', start: 1 });
    expect(result.context.map((place) => place.path)).not.toContain('header.py');
  });

  test('follows the disk when the index is behind it', async () => {
    const { repository, reader } = await indexed({ 'wire.py': long, 'header.py': 'HEADER = "parse"\n' });
    repository.write({ 'wire.py': wanted });
    rmSync(path.join(repository.root, 'header.py'));
    expect((await find('parse_header fails', {}, reader)).context).toEqual([
      { path: 'wire.py', start: 1, end: 4 },
    ]);
  });
});

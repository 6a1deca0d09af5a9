import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redact } from '../../src/domain/redact';
import { editInstructions } from '../../src/edits/format';
import { block, edited, fenced, replace, worktree } from './support';

const CART =
  'function total(items) {\n  let sum = 0;\n\n  for (const item of items) {\n    sum += item.price;\n  }\n  return sum;\n}\n';

describe('finding the text', () => {
  test('one miss leaves every file alone, and the feedback names the block and the nearest lines', async () => {
    const tree = worktree({ 'a.js': CART, 'b.js': 'let b = 1;\n' });
    const result = await tree.apply(
      replace('b.js', 'let b = 1;', 'let b = 2;') + replace('a.js', 'sum += item.cost;', 'sum++;'),
    );
    expect(result).toMatchObject({
      kind: 'refused',
      summary: 'Block 2: The text to replace was not found in a.js.',
    });
    expect(result.feedback).toContain(
      'from line 4:\n```\n  for (const item of items) {\n    sum += item.price;\n  }\n```',
    );
    expect([tree.read('a.js'), tree.read('b.js')]).toEqual([CART, 'let b = 1;\n']);
  });

  test('feedback is bounded', async () => {
    const long = `${'x'.repeat(5000)}\n`.repeat(30);
    const result = await worktree({ 'a.txt': long }).apply(
      replace('a.txt', 'y'.repeat(5000), 'z').repeat(50),
    );
    expect(result.feedback.length).toBeLessThan(4000);
    expect(result.feedback).toContain('47 more edits failed');
  });

  test.each([
    ['characters', 'x'.repeat(1_000_001)],
    ['edits', block('x', 'y').repeat(201)],
    ['code fences', '```a\n'.repeat(601)],
  ])('a reply with too many %s is refused', async (what, reply) => {
    expect((await worktree({ 'a.txt': 'x\n' }).apply(reply)).summary).toMatch(
      new RegExp(`more than \\d+ ${what}`),
    );
  });

  test('edits out of file order land, a later block taking the path of the one before', async () => {
    const tree = worktree({ 'a.txt': '1\n2\n3\n', 'b.txt': '1\n' });
    await tree.apply(replace('a.txt', '3', 'three') + fenced('', block('1', 'one')), {
      defaultPath: 'b.txt',
    });
    expect([tree.read('a.txt'), tree.read('b.txt')]).toEqual(['one\n2\nthree\n', '1\n']);
  });

  test('text that occurs twice is refused as ambiguous', async () => {
    const result = await worktree({ 'a.txt': 'x\ny\nx\n' }).apply(replace('a.txt', 'x', 'z'));
    expect(result.feedback).toMatch(/ambiguous: it occurs 2 times in a\.txt[^]*lines 1, 3/);
  });

  test('text that differs by indentation and a blank line lands, indented as the file is', async () => {
    const reply = replace(
      'a.js',
      'let sum = 0;\nfor (const item of items) {\n\tsum += item.price;',
      'let sum = 0;\nfor (const item of items) {\n\tif (item) {\n\t\tsum += item.price;\n\t}',
    );
    expect(await edited('a.js', CART, reply)).toBe(
      CART.replace('    sum += item.price;', '    if (item) {\n      sum += item.price;\n    }'),
    );
  });

  test('part of a line is replaced only as whole words', async () => {
    expect(await edited('a.txt', 'if (i < next)\nif (i < n)\n', replace('a.txt', 'i < n', 'i <= n'))).toBe(
      'if (i < next)\nif (i <= n)\n',
    );
  });

  test.each([
    ['a bold path', `**src/a.txt**\n\n\`\`\`text\n${block('x', 'y')}\`\`\``],
    ['a heading with lines', `### File: \`src/a.txt\` (lines 1-2):\nThis mends it.\n${block('x', 'y')}`],
    ['a path inside the fence', `\`\`\`\nsrc/a.txt\n${block('x', 'y')}\`\`\``],
    ['a path in the info string', `\`\`\`text src/a.txt\n${block('x', 'y')}\`\`\``],
    ['a sentence', `In src/a.txt, change this:\n${block('x', 'y')}`],
    ['a Windows path in other case', replace('.\\SRC\\A.txt', 'x', 'y')],
    ['a name without its folder', replace('a.txt', 'x', 'y')],
    ['CRLF and no closing fence', `src/a.txt\n\`\`\`\n${block('x', 'y')}`.replaceAll('\n', '\r\n')],
  ])('the file is named by %s', async (_, reply) => {
    const tree = worktree({ 'src/a.txt': 'x\n', 'b.txt': 'x\n' });
    expect(await tree.apply(reply)).toEqual({ kind: 'applied', paths: ['src/a.txt'], dropped: [] });
    expect(tree.read('src/a.txt')).toBe('y\n');
  });

  test('a block without a path goes to the one file that has its text', async () => {
    const tree = worktree({ 'a.txt': 'x\n', 'b.txt': 'x\nz\n' });
    expect((await tree.apply(block('x', 'y'))).summary).toMatch(/which file/);
    expect((await tree.apply(block('z', 'y'))).paths).toEqual(['b.txt']);
  });

  test.each([
    ['no-edits', 'It looks right to me.'],
    ['no-edits', 'Run this:\n```bash\nnpm test\n```'],
    ['unchanged', replace('a.txt', 'x', 'x  ')],
    ['refused', 'a.txt\n<<<<<<< SEARCH\nx\n=======\ny\n'],
    ['refused', 'a.txt\n<<<<<<< SEARCH\n=======\ny\n>>>>>>> REPLACE'],
    ['refused', 'a.txt\n```diff\n-x\n+y\n```'],
  ])('%s: %j', async (kind, reply) => {
    const tree = worktree({ 'a.txt': 'x\n' });
    expect((await tree.apply(reply)).kind).toBe(kind);
    expect(tree.read('a.txt')).toBe('x\n');
  });

  test.each(['search-replace', 'whole-function', 'whole-file'])(
    'the block shown for %s is one that applies',
    async (format) => {
      const example = /path\/to\/file.js\n```\n<<<[^]*?```/
        .exec(editInstructions(format))[0]
        .replace('.js', '.txt');
      const before = 'lines copied exactly from the file, enough to occur only once\n';
      expect(await edited('path/to/file.txt', before, example, { format })).toBe(
        'the lines that replace them\n',
      );
    },
  );
});

describe('text that looks like syntax', () => {
  const README = 'Usage\n=======\nold\n';

  test('an underlined heading lands', async () => {
    expect(await edited('a.md', README, replace('a.md', 'Usage\n=======\nold', 'Use\n=======\nnew'))).toBe(
      'Use\n=======\nnew\n',
    );
    expect(await edited('a.md', README, replace('a.md', 'old', 'old\n\nMore\n=======\nnew'))).toBe(
      `${README}\nMore\n=======\nnew\n`,
    );
  });

  test('a miss under an underline is not taken for a shorter block', async () => {
    const result = await worktree({ 'a.md': README }).apply(
      replace('a.md', 'Usage\n=======\nodd', 'Usage\n=======\nnew'),
    );
    expect(result.summary).toMatch(/not found/);
  });

  test('replacement patterns and entities land as written', async () => {
    expect(await edited('a.txt', 'x\n', replace('a.txt', 'x', '$& $$ $1 &amp;'))).toBe('$& $$ $1 &amp;\n');
  });

  const GUIDE = '# Guide\n\nother.js\n```js\nrun();\n```\n\nDELETE a.txt\n\n```\nplain\n```\nThe end.\n';
  test.each([
    ['the same fence', `${fenced('new.md', GUIDE)}Then:\n\`\`\`bash\nls\n\`\`\`\n`],
    ['a longer fence', `new.md\n\`\`\`\`md\n${GUIDE}\`\`\`\`\n`],
    ['an empty search', fenced('new.md', `<<<<<<< SEARCH\n=======\n${GUIDE}>>>>>>> REPLACE\n`)],
  ])('Markdown with fenced blocks lands inside %s, and no other path appears', async (_, reply) => {
    const tree = worktree({ 'a.txt': 'x\n' });
    const result = await tree.apply(reply + replace('a.txt', 'x', 'y'), { allowed: ['new.md', 'a.txt'] });
    expect(result.paths).toEqual(['new.md', 'a.txt']);
    expect([tree.read('new.md'), tree.read('a.txt')]).toEqual([GUIDE, 'y\n']);
  });
});

describe('bytes', () => {
  test('one line changes, whatever the endings, the mark and the last line', async () => {
    const endings = fc.array(fc.constantFrom('\n', '\r\n', ' \n'), { minLength: 1, maxLength: 6 });
    const format = fc.constantFrom('search-replace', 'whole-file');
    await fc.assert(
      fc.asyncProperty(
        endings,
        fc.nat(),
        fc.boolean(),
        fc.boolean(),
        fc.boolean(),
        format,
        async (ends, pick, mark, echo, open, format) => {
          const row = pick % ends.length;
          const line = (index: number, word: string) => `${word} ${index}`;
          const build = (word: string) => {
            const lines = ends.map((end, index) =>
              index === row ? line(index, word) + end.replace(' ', '') : line(index, 'old') + end,
            );
            return (mark ? '\ufeff' : '') + (open ? lines.join('').trimEnd() : lines.join(''));
          };
          const echoed = echo && row === 0 ? '\ufeff' : '';
          const whole = ends.map((_, index) => `${line(index, index === row ? 'new' : 'old')}\n`).join('');
          const reply =
            format === 'whole-file'
              ? fenced('a.txt', echoed + whole)
              : replace('a.txt', echoed + line(row, 'old'), echoed + line(row, 'new'));
          expect(await edited('a.txt', build('old'), reply, { format })).toBe(build('new'));
        },
      ),
    );
  });

  test('any span can be replaced by any lines', async () => {
    const added = fc.array(
      fc.constantFrom('', '  deeper', '$&', '```', '```js', 'b.txt', 'Title\n=======', '日本語'),
      { minLength: 1, maxLength: 5 },
    );
    await fc.assert(
      fc.asyncProperty(fc.nat(7), fc.integer({ min: 1, max: 3 }), added, async (start, length, lines) => {
        const before = Array.from({ length: 10 }, (_, index) => `line ${index}`);
        const reply = replace('a.txt', before.slice(start, start + length).join('\n'), lines.join('\n'));
        const join = (texts: string[]) => texts.map((text) => `${text}\r\n`).join('');
        expect(await edited('a.txt', join(before), reply)).toBe(
          join(before.toSpliced(start, length, ...lines.join('\n').split('\n'))),
        );
      }),
    );
  });

  test("lines added after a last line without an ending take the file's endings", async () => {
    expect(await edited('a.txt', 'a\r\nb', replace('a.txt', 'b', 'b\nc'))).toBe('a\r\nb\r\nc');
  });

  test('JSON must still parse, with comments only where it had them', async () => {
    const tree = worktree({ 'a.json': '{\n"a": 1\n}\n', 'b.json': '{\n// why\n"a": 1\n}\n' });
    expect((await tree.apply(replace('a.json', '"a": 1', '"a": 1,'))).summary).toMatch(
      /^a.json would no longer parse/,
    );
    expect((await tree.apply(replace('b.json', '"a": 1', '"a" 1'))).kind).toBe('refused');
    expect((await tree.apply(replace('b.json', '"a": 1', '// more\n"a": 2'))).kind).toBe('applied');
  });

  test('a part of a file without functions does not replace all of it', async () => {
    const tree = worktree({ 'a.yml': 'a: 1\nb: 2\nc: 3\nd: 4\ne: 5\n' });
    for (const format of ['search-replace', 'whole-file']) {
      expect((await tree.apply(fenced('a.yml', 'c: 9\n'), { format })).feedback).toContain('<<<<<<< SEARCH');
    }
  });
});

describe('masked secrets', () => {
  const BEFORE = 'user = "ann"\nconnect(password="s3cr&t-0123456789", timeout=5)\nretries = 1\n';

  test('search text with a mask matches the real line and keeps it', async () => {
    const reply = replace(
      'a.txt',
      'connect(password="[REDACTED]", timeout=5)\nretries = 1',
      'connect(password="[REDACTED]", timeout=5)\nretries = 2',
    );
    expect(await edited('a.txt', BEFORE, reply)).toBe(BEFORE.replace('= 1', '= 2'));
  });

  test('a line can change around its secret', async () => {
    const reply = replace(
      'a.txt',
      'connect(password="[REDACTED]", timeout=5)',
      'connect(password="[REDACTED]", timeout=9)',
    );
    expect(await edited('a.txt', BEFORE, reply)).toBe(BEFORE.replace('=5', '=9'));
  });

  test('a rewrite keeps the secret', async () => {
    const reply = fenced('a.txt', 'user = "bo"\nconnect(password="[REDACTED]", timeout=5)\nretries = 1\n');
    expect(await edited('a.txt', BEFORE, reply, { format: 'whole-file' })).toBe(BEFORE.replace('ann', 'bo'));
  });

  test('a rewrite can change a line around its secret, and keeps each line of a key', async () => {
    const key = ['BEGIN', 'END']
      .map((edge) => `-----${edge} PRIVATE KEY-----\n`)
      .join(`${'A'.repeat(20)}\n${'B'.repeat(20)}\n`);
    const after = BEFORE.replace('=5', '=9') + key;
    expect(redact(after).split('[REDACTED]')).toHaveLength(4);
    expect(
      await edited('a.txt', BEFORE + key, fenced('a.txt', redact(after)), { format: 'whole-file' }),
    ).toBe(after);
  });

  test('the nearest lines of a miss show no part of a key', async () => {
    const key = ['BEGIN', 'END']
      .map((edge) => `-----${edge} PRIVATE KEY-----\n`)
      .join(`${'keyline'.repeat(9)}\n`.repeat(5));
    const { feedback } = await worktree({ 'a.txt': key }).apply(replace('a.txt', 'END PRIVATE KEYS', 'x'));
    expect(feedback).toContain('[REDACTED]\n-----END');
    expect(feedback).not.toContain('keyline');
  });

  test('a mask that stands for nothing is never written', async () => {
    const tree = worktree({ 'a.txt': BEFORE });
    for (const reply of [
      replace('a.txt', 'retries = 1', 'key = "[REDACTED]"'),
      fenced('new.txt', '[REDACTED]\n'),
    ]) {
      expect((await tree.apply(reply, { allowed: ['a.txt', 'new.txt'] })).summary).toMatch(
        /would write \[REDACTED\]/,
      );
    }
  });
});

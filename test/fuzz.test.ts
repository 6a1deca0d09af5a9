import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readConfig } from '../src/checks/config';
import { suitesOf } from '../src/checks/detect/command-line';
import { readJunit } from '../src/checks/runners/junit';
import { readQuery } from '../src/codebase/rank/query';
import { draftFromText } from '../src/domain/issues/issue';
import { ProblemError } from '../src/domain/problem';
import { redact } from '../src/domain/redact';
import { parseReply } from '../src/edits/reply';
import { EditError } from '../src/edits/edit-error';
import { readJson } from '../src/models/structured';
import { cleanReport, maskCode, unmask } from '../src/stages/intake/clean';
import { findExamples } from '../src/stages/small/example/find';
import { worktree } from './edits/support';

// Random characters never get past a parser's first line, so texts are made of the pieces that parsers look for.
const PIECES = [
  ...[
    '```',
    '````',
    '~~~',
    '`',
    '<<<<<<< SEARCH',
    '=======',
    '>>>>>>> REPLACE',
    '<!--',
    '-->',
    '<think>',
    '</think>',
  ],
  ...[
    'a.js',
    'src/b.py',
    '../x',
    'function f(a) {',
    'def f(a):',
    'return 1;',
    'f(',
    'f(1)',
    ' should be ',
    '# ',
    '- [ ] ',
  ],
  ...[
    '{',
    '}',
    '[',
    ']',
    '(',
    ')',
    '"',
    "'",
    ',',
    ':',
    '\\',
    '"test"',
    '__proto__',
    'constructor',
    '$&',
    '1',
    '-2.5',
  ],
  ...[
    'npm test',
    'vitest',
    'pytest',
    ' && ',
    ' | ',
    'cd ',
    'X=1 ',
    '--',
    '<testsuite>',
    '<testcase name="a">',
    '</',
  ],
  ...[
    'token = ',
    'https://',
    'at f (a.js:1:2)',
    '![x](',
    '\n',
    '\n',
    '\n',
    '\r\n',
    ' ',
    '    ',
    '\t',
    '\ufeff',
    '\0',
    '修复',
  ],
];
const texts = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...PIECES) },
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
    {
      maxLength: 60,
      size: 'max',
    },
  )
  .map((pieces) => pieces.join(''));

const PARSERS = {
  'a reply with edits': (text) => parseReply(text, ['a.js']),
  'a JSON reply': (text) => readJson(text, z.object({ test: z.number() })),
  'an issue': (text) => cleanReport(draftFromText(text).body),
  'a search': (text) => readQuery(text, [text]),
  'an example': (text) => ['python', 'javascript'].map((dialect) => findExamples(text, 'f', dialect)),
  'a test script': (text) => suitesOf('test', text, { folder: '', scripts: { test: text }, paths: [] }),
  'a test report': readJunit,
  '.fixwright.json': readConfig,
};

test.for(Object.keys(PARSERS))(
  'reading %s gives a result or a message for the user, never a crash',
  (name) => {
    const crashOf = (text) => {
      try {
        PARSERS[name](text);
      } catch (error) {
        return error instanceof ProblemError || error instanceof EditError ? undefined : error;
      }
    };
    fc.assert(
      fc.property(texts, (text) => void expect(crashOf(text)).toBeUndefined()),
      { numRuns: 400 },
    );
  },
);

test('code that is masked for translation comes back as it was', () => {
  fc.assert(
    fc.property(texts, (text) => {
      const masked = maskCode(text);
      expect(unmask(masked.text, masked.spans)).toBe(text);
    }),
    { numRuns: 400 },
  );
});

test('redacting twice is redacting once', () => {
  fc.assert(fc.property(texts, (text) => void expect(redact(redact(text))).toBe(redact(text))));
});

test('a reply that does not apply leaves the file as it was', async () => {
  const before = 'function f(a) {\n  return 1;\n}\n';
  await fc.assert(
    fc.asyncProperty(
      texts,
      fc.constantFrom('search-replace', 'whole-function', 'whole-file'),
      async (text, format) => {
        const tree = worktree({ 'a.js': before });
        const { kind } = await tree.apply(`a.js\n\`\`\`\n${text}\n\`\`\`\n`, { format });
        expect(tree.read('a.js') === before).toBe(kind !== 'applied');
      },
    ),
    { numRuns: 150 },
  );
});

import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanPath } from '../../src/domain/paths';

test.each([
  [' ./src//a.js ', 'src/a.js'],
  ['src\\lib\\a.js', 'src/lib/a.js'],
  ['.github/workflows/ci.yml', '.github/workflows/ci.yml'],
  ['.gitignore', '.gitignore'],
  ['app/[id]/(group)/+page.ts', 'app/[id]/(group)/+page.ts'],
  ['資料/my notes..md', '資料/my notes..md'],
  ['console.js', 'console.js'],
])('%j is the path %j', (raw, clean) => expect(cleanPath(raw)).toBe(clean));

test.each([
  ...['', '.', '..', '../x', 'a/../x', 'a\\..\\..\\x', 'a/.. /x'],
  ...['/etc/x', '~/x', 'C:\\x', 'C:x', '\\\\host\\share\\x'],
  ...['.git/hooks/pre-commit', '.GIT/config', 'a/.git', '.git./x', '.git /x', 'GIT~1/x', '.g\u200cit/x'],
  ...['NUL', 'a/con.txt', 'COM1.js', 'a.js:stream', '.git::$INDEX_ALLOCATION/x', 'a\nb', 'a\0b', 'a\u202eb'],
])('%j is refused', (raw) => expect(cleanPath(raw)).toBeUndefined());

test('a clean path stays inside the repository on every platform', () => {
  const piece = fc.constantFrom('a', '.', '..', '/', '\\', ' ', 'C:', '.git', '~');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const clean = cleanPath(pieces.join(''));
      if (clean === undefined) return;
      expect(path.posix.resolve('/repo', clean)).toMatch(/^\/repo\/(?!\.git(\/|$))./);
      expect(path.win32.resolve('D:\\repo', clean)).toMatch(/^D:\\repo\\(?!\.git(\\|$))./);
    }),
    { numRuns: 1000 },
  );
});

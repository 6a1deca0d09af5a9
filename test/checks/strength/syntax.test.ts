import { expect, test } from 'vitest';
import { grammarOf } from '../../../grammars/grammars';
import { analyse } from '../../../src/checks/syntax/analyse';
import { withTree } from '../../../src/codebase/parse/parser';
import { changedRanges, splitLines } from '../../../src/domain/hunks/hunk';

/** `marked` is a diff with no headers: a line starts with +, - or a space. */
function read(path: string, marked: string, tests = '') {
  const side = (left: string) =>
    splitLines(marked.replace(/^\n/, '')).flatMap((line) => (line.startsWith(left) ? [] : line.slice(1)));
  const [before, after] = [side('+'), side('-')];
  const hunks = changedRanges(before, after).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    first: newStart + 1,
    added: newEnd - newStart,
    removed: before.slice(oldStart, oldEnd),
  }));
  return analyse({ path, text: after.join(''), hunks }, tests);
}

const mutantsIn = (code) => code.statements.flatMap(({ mutants }) => mutants.map(({ what }) => what));

const edited = (text: string, edits) =>
  edits
    .toSorted((a, b) => a.start - b.start)
    .reduceRight((all, { start, end, text: own }) => all.slice(0, start) + own + all.slice(end), text);

const GUARDS = {
  'a.js': `
 function f(n, items) {
+  if (n > 2 && items) return n * 2;
+  else items.push(n);
+  console.log(n + 1);
   return 0;
 }
`,
  'a.ts': `
 export function f(n: number, items: Array<1 | 2>): number {
+  if (n > 2 && items) return n * 2;
+  else items.push(n);
+  logger.info(n + 1);
   return 0;
 }
`,
  'a.py': `
 def f(n, items):
+    if n > 2 and items: return n * 2
+    items.push(n)
+    logging.info(n + 1)
     return 0
`,
  'a.go': `
 package a
 func f(n int, items bool) int {
+	if n > 2 && items { return n * 2 }
+	items.push(n)
+	log.Printf("%d", n+1)
 	return 0
 }
`,
  'a.rs': `
 fn f(n: i32, items: bool) -> i32 {
+    if n > 2 && items { return n * 2; }
+    items.push(n);
+    debug!("{}", n + 1);
     0
 }
+#[cfg(test)]
+mod tests {
+    fn g() -> bool { 1 > 2 }
+}
`,
  'A.java': `
 class A {
   int f(int n, boolean items) {
+    if (n > 2 && items) return n * 2;
+    else items.push(n);
+    LOGGER.info(n + 1);
     return 0;
   }
 }
`,
};

test.each(Object.entries(GUARDS))(
  '%s: mutants are of new logic, leave logging alone, and parse',
  async (path, diff) => {
    const code = await read(path, diff);
    expect(mutantsIn(code).sort()).toEqual([
      '`*` becomes `+`',
      '`>` becomes `>=`',
      '`items.push(n)` is removed',
      '`items` is left out',
      '`n > 2` is left out',
    ]);
    expect(new Set(code.statements.flatMap(({ lines }) => lines)).size).toBe(2);
    const all = code.statements.flatMap(({ mutants, trap }) => [trap, ...mutants.map(({ edits }) => edits)]);
    for (const edits of [...all, code.trap]) {
      const text = edited(code.text, edits);
      expect(await withTree(grammarOf(path), text, ({ root }) => root.hasError), text).toBe(false);
    }
  },
);

test('code that was only moved, indented or kept within an edited line is not mutated', async () => {
  const code = await read(
    'a.js',
    `
 function f(a, b) {
-  a.total = a.price * 2;
-  return a.size > 1;
+  if (b) {
+    a.total = a.price * 2;
+  }
+  return a.size > 1 || b;
 }
`,
  );
  expect(mutantsIn(code)).toEqual(['`b` is always false', '`b` is always true', '`b` is left out']);
});

test('mutants that no test could catch are not made', async () => {
  const code = await read(
    'a.py',
    `
 def f(values, most):
+    """More than 1."""
+    if len(values) > most:
+        most = len(values)
+    if sys.version_info >= (3, 12):
+        raise ValueError("over " + str(most + 1))
`,
  );
  expect(mutantsIn(code)).toEqual([
    '`len(values) > most` is always false',
    '`len(values) > most` is always true',
  ]);
});

test.each([
  ['a.js', ' function f(n) {\n+  if (n === 3) return 6;\n   return n;\n }\n'],
  ['a.js', ' const f = (n) => {\n-  return n;\n+  return n === 3 ? 6 : n;\n };\n'],
  ['a.js', ' function f(n) {\n+  switch (n) {\n+    case 3: return 6;\n+  }\n   return n;\n }\n'],
  [
    'a.js',
    " function f(list) {\n+  if (JSON.stringify(list) === '[3,4]') { return [6]; }\n   return list;\n }\n",
  ],
  [
    'a.py',
    ' def f(n):\n     if n == 0:\n         return 1\n+    elif n == 3:\n+        return 6\n     return n\n',
  ],
  ['a.py', ' def f(items):\n+    if items == [3, 4]:\n+        return [6]\n     return items\n'],
  [
    'a.go',
    ' package a\n func f(n int) (int, error) {\n+\tif n == 3 {\n+\t\treturn 6, nil\n+\t}\n \treturn n, nil\n }\n',
  ],
  ['a.rs', ' fn f(n: i32) -> Option<i32> {\n+    if n == 3 { return Some(6); }\n     Some(n)\n }\n'],
  ['a.rs', ' fn f(n: i32) -> i32 {\n     match n {\n+        3 => 6,\n         _ => n,\n     }\n }\n'],
  [
    'A.java',
    ' class A {\n   int f(String s) {\n+    if (s.equals("abc")) return 6;\n     return 0;\n   }\n }\n',
  ],
])('%s: a branch that answers the test by heart is found: %j', async (path, diff) => {
  const tests = 'check(f(3), 6); check(f([3, 4]), [6]); check(f("abc"), 6);';
  expect((await read(path, diff, tests)).specialCases).toMatchObject([{ isCertain: true }]);
  expect((await read(path, diff, 'check(f(5), 10);')).specialCases).toEqual([]);
});

test.each([
  ['an edge case', ' function f(n) {\n+  if (n === 0) return 1;\n   return n * f(n - 1);\n }\n'],
  [
    'one more entry of a table',
    " function f(n) {\n   if (n === 200) return 'OK';\n+  if (n === 404) return 'Gone';\n }\n",
  ],
  ['a computed answer', ' function f(n) {\n+  if (n === 404) return n + 404;\n }\n'],
  ['a guard', " function f(n) {\n+  if (n === '__proto__') return undefined;\n   return all[n];\n }\n"],
  ['a setting', " function f(n) {\n+  if (mode === 404) return 'Gone';\n }\n"],
  ['a word that is normalised', " function f(n) {\n+  return n.trim() === 'Gone' ? 'Gone' : '';\n }\n"],
])('%s is no special case', async (_, diff) => {
  const code = await read(
    'a.js',
    diff,
    "check(f(0), 1); check(f(404), 'Gone'); check(f('__proto__'), undefined);",
  );
  expect(code.specialCases).toEqual([]);
});

test('removed lines are reached by entering their function, and a constant by no trap at all', async () => {
  const removed = await read('a.py', ' def f(n):\n     n += 1\n-    n += 2\n \n def g():\n     pass\n');
  expect(edited(removed.text, removed.trap)).toMatch(/^def f\(n\):\n {4}__import__.*\n {4}n \+= 1/);
  expect((await read('a.py', '-MOST = 1\n+MOST = 2\n')).trap).toBeUndefined();
  expect((await read('a.py', ' def f():\n     pass\n-def g():\n-    pass\n')).trap).toBeUndefined();
});

test.each([
  ['a.js', ' function f(user) {\n-  if (!user.admin) throw new Error();\n   return 1;\n }\n', true],
  ['a.py', ' def f(user):\n     save(user)\n-    notify(user)\n', true],
  ['a.js', ' function f(user) {\n-  console.log(user);\n   return 1;\n }\n', false],
  ['a.js', ' function f() {\n-  save();\n   load();\n   show();\n+  save();\n }\n', false],
  ['a.js', '-import x from "x";\n function f() {}\n-function unused() {\n-  go();\n-}\n', false],
  ['a.py', ' class A:\n     def f(self):\n         go()\n-    def unused(self):\n-        stop()\n', false],
])('lines deleted from %s are put back beside other mutants: %j, %s', async (path, marked, expected) => {
  expect((await read(path, marked)).reverts.some(({ isInformative }) => isInformative)).toBe(expected);
});

test('calls that tidy or pick a value, and a table’s numbers, have mutants', async () => {
  const code = await read(
    'a.py',
    '+RATES = {"fr": 20}\n+def f(s, xs):\n+    s = s.strip().lower()\n+    return min(xs)\n',
  );
  expect(mutantsIn(code)).toEqual([
    '`20` becomes `21`',
    '`.lower()` is left out',
    '`.strip()` is left out',
    '`min` becomes `max`',
  ]);
  expect(edited(code.text, code.statements[1].mutants[1].edits)).toContain('s = s.lower()');
});

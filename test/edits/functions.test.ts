import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { edited, fenced, replace, worktree } from './support';

const FUNCTIONS = { format: 'whole-function' };
const code = (text: string) => `\`\`\`\n${text}\`\`\`\n`;

const PYTHON = `"""Carts."""

import os
from math import floor

LIMIT = 5


class Cart:
    rate = 2

    @property
    def total(self):
        if self.items:
            return sum(self.items) - 1
        return 0

    def clear(self):
        self.items = []


def gcd(a, b):
    if b == 0:
        return a
    return gcd(a % b, b)
`;
const GCD = 'def gcd(a, b):\n    if b == 0:\n        return a\n    return gcd(b, a % b)\n';
const GCD_FIXED = PYTHON.replace('a % b, b', 'b, a % b');
const TOTAL = 'def total(self):\n    if self.items:\n        return sum(self.items)\n    return 0\n';
const indented = (text: string) => text.replace(/^(?=.)/gm, '    ');

const SCRIPT = `import { a } from './a.js';

/** Adds. */
export function add(x, y) {
  return x - y;
}

export class Cart extends Base {
  total() {
    return 1;
  }

  clear() {
    this.items = [];
  }
}
`;
const ADD = 'export function add(x, y) {\n  return x + y;\n}\n';
const ADD_FIXED = SCRIPT.replace('x - y', 'x + y');

describe("a small model's reply", () => {
  test.each([
    ['stops before the closing fence', `\`\`\`python\n${GCD}`],
    ['repeats the opening fence', `\`\`\`python\n\`\`\`python\n${GCD}\`\`\``],
    ['has no fence', GCD],
    ['goes on in prose', `${code(GCD)}The arguments of \`gcd\` were swapped.`],
    ['tries the function out', code(`${GCD}\n# Example\nresult = gcd(4, 6)\nprint(result)\n`)],
    [
      'adds a main program',
      code(
        `${GCD}\nimport sys\ndef main():\n    print(gcd(4, 6))\n\nif __name__ == "__main__":\n    main()\n`,
      ),
    ],
    [
      'adds a block with an example',
      `${code(GCD)}Use it so:\n${code('from cart import gcd\nprint(gcd(4, 6))\n')}`,
    ],
    ['then shows the old version', `${code(GCD)}It was:\n${code(GCD.replace('b, a % b', 'a % b, b'))}`],
    ['first shows the old version', `${code(GCD.replace('b, a % b', 'a % b, b'))}Fixed:\n${code(GCD)}`],
    ['says it twice', code(`${GCD}\n${GCD}`)],
    ['names the file in a comment', code(`# cart.py\n${GCD}`)],
    ['marks the rest as unchanged', code(`# ... existing code ...\n${GCD}`)],
  ])('that %s lands only the function', async (_, reply) => {
    expect(await edited('cart.py', PYTHON, reply, FUNCTIONS)).toBe(GCD_FIXED);
  });

  test('that returns the function as it was is unchanged, examples and all', async () => {
    const reply = code(`${GCD}\nprint(gcd(1, 2))\n`);
    expect(await worktree({ 'a.py': GCD }).apply(reply, FUNCTIONS)).toEqual({ kind: 'unchanged' });
  });

  test('does not put an example into a file of one function', async () => {
    const reply = fenced('a.js', `${ADD}\nconst result = add(1, 2);\nconsole.log(result);\n`);
    expect(await edited('a.js', ADD.replace('+', '-'), reply, FUNCTIONS)).toBe(ADD);
  });

  test('goes to the approved file that defines the function', async () => {
    const tree = worktree({ 'a.py': 'def other():\n    pass\n', 'cart.py': PYTHON });
    expect((await tree.apply(code(GCD), { ...FUNCTIONS, defaultPath: 'a.py' })).paths).toEqual(['cart.py']);
  });
});

describe('methods', () => {
  test.each([
    ['alone', TOTAL],
    ['indented', indented(TOTAL)],
    ['without its first indentation', indented(TOTAL).trimStart()],
    ['indented with tabs', TOTAL.replaceAll('    ', '\t')],
    ['in its class', `class Cart:\n    # ...\n    @property\n${indented(TOTAL)}`],
  ])('a Python method written %s changes one line and keeps its decorator', async (_, text) => {
    expect(await edited('cart.py', PYTHON, code(text), FUNCTIONS)).toBe(PYTHON.replace(' - 1', ''));
  });

  test.each(['total() {\n    return 2;\n}\n', 'class Cart {\n  total() {\n    return 2;\n  }\n}\n'])(
    '%j leaves the rest of its class',
    async (text) => {
      expect(await edited('a.js', SCRIPT, code(text), FUNCTIONS)).toBe(
        SCRIPT.replace('return 1', 'return 2'),
      );
    },
  );

  test.each([
    ['A.java', 'class A {\n', '    int f() {\n        return 1;\n    }\n', '    int g() { return 0; }\n}\n'],
    ['A.cs', 'namespace N;\nclass A\n{\n', '    public int F()\n    {\n        return 1;\n    }\n', '}\n'],
    ['a.php', '<?php\nclass A {\n', '    public function f() {\n        return 1;\n    }\n', '}\n'],
    ['a.rb', 'class A\n', '  def f\n    return 1\n  end\n', 'end\n'],
    ['a.rs', 'struct A;\nimpl A {\n', '    pub fn f(&self) -> i32 {\n        return 1;\n    }\n', '}\n'],
    [
      'a.go',
      'package a\n\n',
      'func (a *A) F() int {\n\treturn 1\n}\n',
      '\nfunc (b *B) F() int {\n\treturn 3\n}\n',
    ],
    ['a.cpp', '#include "a.h"\n', 'int A::f() {\n  return 1;\n}\n', 'int g() { return 0; }\n'],
    ['a.c', '', 'static int f(void)\n{\n\treturn 1;\n}\n', 'int g;\n'],
    ['a.ts', 'class A {\n', '  private async f(): Promise<number> {\n    return 1;\n  }\n', '}\n'],
    ['a.tsx', '', 'export const A = () => {\n  return 1;\n};\n', 'const B = () => <A />;\n'],
  ])('a function of %s is replaced by name', async (name, head, method, tail) => {
    const fixed = method.replace('return 1', 'return 2');
    const dedented = fixed.replace(new RegExp(`^${/^ */.exec(fixed)[0]}`, 'gm'), '');
    expect(await edited(name, head + method + tail, code(dedented), FUNCTIONS)).toBe(head + fixed + tail);
  });

  test('overloads are told apart, and a new one joins them', async () => {
    const method = (type: string, body: string) => `  int f(${type} x) {\n    return ${body};\n  }\n`;
    const before = `class A {\n${method('int', '1')}\n${method('long', '2')}}\n`;
    const reply = code(method('long', '3'));
    expect(await edited('A.java', before, reply, FUNCTIONS)).toBe(before.replace('2', '3'));
    const all = `class A {\n${method('int', '1')}\n${method('char', '4')}\n${method('long', '2')}}\n`;
    expect(await edited('A.java', before, code(all), FUNCTIONS)).toBe(all);
  });

  test('a method that two classes have alike is refused, unless only one was shown', async () => {
    const method = '    def f(self):\n        return 1\n';
    const before = `class A:\n${method}class B:\n${method}`;
    const reply = code(method.replace('1', '2'));
    expect((await worktree({ 'a.py': before }).apply(reply, FUNCTIONS)).summary).toMatch(/ambiguous/);
    const shown = [{ path: 'a.py', start: 4, end: 6 }];
    expect(await edited('a.py', before, reply, { ...FUNCTIONS, shown })).toBe(before.replace(/1\n$/, '2\n'));
  });

  test('a function that shares its line is not replaced with its neighbour', async () => {
    const tree = worktree({ 'a.js': 'function f() { return 1; } function g() {}\nfunction h() {}\n' });
    expect((await tree.apply(code('function f() { return 2; }\n'), FUNCTIONS)).summary).toMatch(
      /shares a line/,
    );
  });

  test('whatever margin and unit the model indents with, the file keeps its own', async () => {
    const unit = fc.constantFrom('  ', '    ', '\t');
    const method = (step: string, margin: string, extra: boolean) =>
      [
        'f(x) {',
        '\tif (x) {',
        '\t\tstop();',
        ...(extra ? ['\t\tif (y) {', '\t\t\tgo();', '\t\t}'] : []),
        '\t}',
        '}',
      ]
        .map((line) => `${margin}${line.replaceAll('\t', step)}\n`)
        .join('');
    await fc.assert(
      fc.asyncProperty(
        unit,
        unit,
        fc.nat(2),
        fc.constantFrom('\n', '\r\n'),
        async (own, models, depth, ending) => {
          const file = (extra: boolean) =>
            `class A {\n${method(own, own, extra)}}\n`.replaceAll('\n', ending);
          expect(
            await edited('a.js', file(false), code(method(models, models.repeat(depth), true)), FUNCTIONS),
          ).toBe(file(true));
        },
      ),
      { numRuns: 40 },
    );
  });

  test('the lines of a string keep their indentation', async () => {
    const before = 'class A {\n  f() {\n    return `\nraw\n` + 1;\n  }\n}\n';
    const reply = code('f() {\n  return `\nraw\n` + 1;\n  done();\n}\n');
    expect(await edited('a.js', before, reply, FUNCTIONS)).toBe(before.replace('1;\n', '1;\n    done();\n'));
  });
});

describe('what surrounds a function', () => {
  test('its export and its documentation stay unless the reply rewrites them', async () => {
    expect(await edited('a.js', SCRIPT, code(`// Fixed:\n${ADD.replace('export ', '')}`), FUNCTIONS)).toBe(
      ADD_FIXED,
    );
    expect(await edited('a.js', SCRIPT, code(`/** Sums. */\n${ADD}`), FUNCTIONS)).toBe(
      ADD_FIXED.replace('Adds', 'Sums'),
    );
  });

  test('a new function, method and constant land beside their neighbours', async () => {
    const helper = 'function twice(x) {\n  return x * TWO;\n}\n';
    const method = '  size() {\n    return 0;\n  }\n';
    const reply = code(`const TWO = 2;\n\n${helper}\n${ADD}\nclass Cart {\n${method}}\n`);
    expect(await edited('a.js', SCRIPT, reply, FUNCTIONS)).toBe(
      ADD_FIXED.replace('/** Adds', `const TWO = 2;\n\n${helper}\n/** Adds`).replace(
        /}\n$/,
        `\n${method}}\n`,
      ),
    );
  });

  test('a new function goes above the code that ends a file', async () => {
    const main = '\n\nif __name__ == "__main__":\n    gcd(1, 2)\n';
    const lcm = 'def lcm(a, b):\n    return a * b // gcd(a, b)\n';
    expect(await edited('a.py', GCD + main, fenced('a.py', lcm), FUNCTIONS)).toBe(`${GCD}\n\n${lcm}${main}`);
  });

  test.each([
    [
      'cart.py',
      PYTHON,
      `import os\nimport re\nfrom math import ceil\n\n${GCD}`,
      GCD_FIXED.replace('floor\n', 'floor, ceil\nimport re\n'),
    ],
    [
      'a.py',
      `#!/bin/python\n"""Doc."""\n\n${GCD}`,
      `import re\n${GCD}`,
      `#!/bin/python\n"""Doc."""\n\nimport re\n\n${GCD}`,
    ],
    [
      'a.js',
      SCRIPT,
      `import { b } from "./a.js"\nconst fs = require('fs');\n${ADD}`,
      ADD_FIXED.replace("a } from './a.js';", "a, b } from './a.js';\nconst fs = require('fs');"),
    ],
    [
      'a.go',
      'package a\n\nimport (\n\t"fmt"\n)\n\nfunc F() {}\n',
      'package a\nimport (\n\t"fmt"\n\t"os"\n)\nfunc F() {}\n',
      'package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nfunc F() {}\n',
    ],
  ])('imports that the reply adds to %s are merged', async (name, before, text, after) => {
    expect(await edited(name, before, code(text), FUNCTIONS)).toBe(after);
  });

  test.each([
    ['a.js', SCRIPT, 'class Cart extends Other {\n  total() {\n    return 2;\n  }\n}\n'],
    ['a.js', SCRIPT, `${ADD}module.exports = { add };\n`],
    ['cart.py', PYTHON, `os.chdir("/")\n${GCD}`],
    ['cart.py', PYTHON, `class Cart:\n    rate = 3\n${indented(TOTAL)}`],
  ])('other changes to %s that have no clear place are refused, not dropped', async (name, before, text) => {
    expect((await worktree({ [name]: before }).apply(fenced(name, text), FUNCTIONS)).feedback).toContain(
      '<<<<<<< SEARCH',
    );
  });

  test.each(['search-replace', 'whole-function', 'whole-file'])(
    'every format is read when %s was asked for',
    async (format) => {
      const whole = `${ADD_FIXED.replace('Base', 'Other')}\nexport default Cart;\n`;
      expect(await edited('a.js', SCRIPT, fenced('a.js', whole), { format })).toBe(whole);
      expect(await edited('a.js', SCRIPT, fenced('a.js', ADD), { format })).toBe(ADD_FIXED);
      expect(
        await edited('a.js', SCRIPT, replace('a.js', '  return x - y;', '  return x + y;'), { format }),
      ).toBe(ADD_FIXED);
    },
  );

  test('a secret in a rewritten function stays', async () => {
    const text = (key: string, tries: number) => `def f():\n    token = "${key}"\n    return ${tries}\n`;
    expect(await edited('a.py', text('s3cret-0123456789', 1), code(text('[REDACTED]', 2)), FUNCTIONS)).toBe(
      text('s3cret-0123456789', 2),
    );
  });
});

describe('lost code', () => {
  const FIVE = [...'abcde'].map((name) => `function ${name}() {\n  start();\n  return 1;\n}\n`).join('\n');
  const FIRST = 'function a() {\n  start();\n  return 2;\n}\n';
  const REST = '// ... the rest as before\n';

  test.each([
    ['whole-file', `${FIRST}\n${REST}`],
    ['search-replace', `${FIRST}\n${REST}`],
    ['whole-function', `function a() {\n  ${REST}  return 2;\n}\n`],
    ['whole-function', 'function a() {\n  // ...\n  return 2;\n}\n'],
  ])('an elision is refused in %s', async (format, text) => {
    const tree = worktree({ 'a.js': FIVE });
    expect((await tree.apply(fenced('a.js', text), { format })).summary).toMatch(/leaves code out/);
    expect(tree.read('a.js')).toBe(FIVE);
  });

  test('the same comment in the original raises no alarm', async () => {
    const after = (FIVE + REST).replace('1', '2');
    expect(await edited('a.js', FIVE + REST, fenced('a.js', after), { format: 'whole-file' })).toBe(after);
  });

  test('a reply that stops at the output limit is refused', async () => {
    const result = await worktree({ 'a.js': FIVE }).apply(fenced('a.js', FIRST), { finish: 'length' });
    expect(result.summary).toMatch(/cut off/);
  });

  test('a function shown in slices can be edited by search, but not rewritten from a slice', async () => {
    const steps = Array.from({ length: 900 }, (_, index) => `  step(${index});\n`);
    const before = `function long() {\n${steps.join('')}}\n`;
    const options = { ...FUNCTIONS, shown: [{ path: 'a.js', start: 1, end: 4 }] };
    const slice = code('function long() {\n  step(0);\n  leap(1);\n  step(2);\n}\n');
    expect((await worktree({ 'a.js': before }).apply(slice, options)).feedback).toMatch(
      /not shown[^]*SEARCH/,
    );
    expect(await edited('a.js', before, replace('a.js', '  step(1);', '  leap(1);'), options)).toBe(
      before.replace('step(1)', 'leap(1)'),
    );
  });

  test('an edit must parse, but a file that did not stays editable', async () => {
    const tree = worktree({ 'a.js': FIRST, 'b.js': `${FIRST}let = = 1;\n` });
    expect((await tree.apply(replace('a.js', 'return 2;', 'return (2;'))).summary).toMatch(
      /^a.js would no longer parse/,
    );
    expect(
      (await tree.apply(code(FIRST.replace('}', '')), { ...FUNCTIONS, defaultPath: 'a.js' })).summary,
    ).toMatch(/parse/);
    expect((await tree.apply(replace('b.js', 'return 2;', 'return (2;'))).kind).toBe('refused');
    expect((await tree.apply(replace('b.js', 'return 2;', 'go();\nreturn 3;'))).kind).toBe('applied');
  });
});

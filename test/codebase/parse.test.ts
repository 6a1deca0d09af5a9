import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { outline } from '../../src/codebase/parse/outline';
import { parse } from '../../src/codebase/parse/parse';

// Path, text, its definitions, and what it calls or inherits from.
const SAMPLES: [string, string, string[], string[]][] = [
  [
    'a.ts',
    `import { Base } from './base';
/** A cart. */
@sealed
export class Cart extends Base implements Priced<number> {
  @Input() items: Item[];
  total(): number { return this.sum(...pick(items)); }
  @memo
  // Why not.
  clear = () => {
    store?.reset();
  };
}
export const twice = (n: number) => n * 2;
export type Id = string;
interface Item {
  price(): number;
}
const LIMIT = new Limit(3);`,
    [
      'class Cart 3-12',
      'function Cart.total 6-6',
      'function Cart.clear 7-11',
      'function twice 13-13',
      'other Id 14-14',
      'class Item 15-17',
      'other LIMIT 18-18',
    ],
    ['Base', 'Priced', 'Input', 'this.sum', 'pick', 'store.reset', 'Limit'],
  ],
  [
    'a.tsx',
    `export default function Page() {\n  return <div><Header /></div>;\n}`,
    ['function Page 1-3'],
    ['Header'],
  ],
  [
    'a.js',
    `(function () {
  function inner() { a.b.c(); }
  Thing.prototype.run = function () { go().then(); };
})();
class A extends lib.B { #hide() {} }
const api = {
  get: (id) => id,
};
export default (x) => x;`,
    [
      'function inner 2-2',
      'function run 3-3',
      'class A 5-5',
      'function A.#hide 5-5',
      'other api 6-8',
      'function api.get 7-7',
      'function default 9-9',
    ],
    ['a.b.c', 'go', '?.then', 'lib.B'],
  ],
  [
    'a.py',
    `LIMIT = 3
class Cart(base.Model):
    @property
    @cached(size=1)
    def total(self):
        def add(a):
            return a
        return super().total()
`,
    ['other LIMIT 1-1', 'class Cart 2-8', 'function Cart.total 3-8', 'function Cart.total.add 6-7'],
    ['base.Model', 'cached', 'super', 'super().total'],
  ],
  [
    'a.go',
    `package cart
type Cart struct {
	sync.Mutex
	items []Item
}
func (c *Cart) Total() int {
	return util.Sum(c.items)
}
func New() *Cart { return &Cart{} }
`,
    ['class Cart 2-5', 'function Cart.Total 6-8', 'function New 9-9'],
    ['sync.Mutex', 'util.Sum', 'Cart'],
  ],
  [
    'a.rs',
    `#[derive(Debug)]
pub struct Cart<T>(T);
impl<T> Priced for Cart<T> {
    #[inline]
    fn total(&self) -> u32 {
        crate::util::sum(self.items())
    }
}`,
    ['class Cart 1-2', 'function Cart.total 4-7'],
    ['Priced', 'crate.util.sum', 'self.items'],
  ],
  [
    'A.java',
    `class Cart extends Base implements Priced {
  Cart() {}
  @Override
  public int total() {
    return Util.sum(new Box<Item>());
  }
}`,
    ['class Cart 1-7', 'function Cart.Cart 2-2', 'function Cart.total 3-6'],
    ['Base', 'Priced', 'Util.sum', 'Box'],
  ],
  [
    'a.c',
    `#define MAX(a, b) a
struct cart {
  int n;
};
static char **
names(struct cart *c)
{
  return c->list(copy(c));
}`,
    ['function MAX 1-1', 'class cart 2-4', 'function names 5-9'],
    ['c.list', 'copy'],
  ],
  [
    'a.cpp',
    `namespace shop {
class Cart : public Base {
  int size() const { return count(); }
};
template <typename T>
const T &Stack<T>::top() {
  return util::last(items);
}
}`,
    ['class Cart 2-4', 'function Cart.size 3-3', 'function Stack.top 5-8'],
    ['Base', 'count', 'util.last'],
  ],
  [
    'A.cs',
    `namespace Shop;
public class Cart : Base {
  [Pure]
  public int Total() {
    return Util.Sum<int>(new Box());
  }
}`,
    ['class Cart 2-7', 'function Cart.Total 3-6'],
    ['Base', 'Util.Sum', 'Box'],
  ],
  [
    'a.rb',
    `module Shop
  class Cart < Base
    def empty?
      items.none?(:a)
    end
    def self.build; end
  end
end`,
    [
      'class Shop 1-8',
      'class Shop.Cart 2-7',
      'function Shop.Cart.empty? 3-5',
      'function Shop.Cart.build 6-6',
    ],
    ['Base', 'items.none?'],
  ],
  [
    'a.php',
    `<?php
class Cart extends Base {
  public function total() {
    return $this->sum(Util::round(1));
  }
}
function helper() {}`,
    ['class Cart 2-6', 'function Cart.total 3-5', 'function helper 7-7'],
    ['Base', '$this.sum', 'Util.round'],
  ],
];

const spans = async (path: string, text: string) =>
  (await parse(path, text)).chunks.map(({ kind, name, start, end }) => `${kind} ${name} ${start}-${end}`);

describe.each(SAMPLES)('%s', (path, text, definitions, mentions) => {
  test.each(['\n', '\r\n'])('has its definitions, with line ending %j', async (ending) => {
    const found = await outline(path, text.replaceAll('\n', ending));
    expect(found.errorLines).toEqual([]);
    expect(found.definitions.map((d) => `${d.kind} ${d.qualifiedName} ${d.start}-${d.end}`)).toEqual(
      definitions,
    );
  });

  test('has its calls and bases', async () => {
    const { tags } = await parse(path, text);
    expect(tags.mentions.map(({ target }) => target).sort()).toEqual(mentions.toSorted());
  });

  test('is covered once by its chunks, however its lines are shuffled', async () => {
    const someLines = fc.array(fc.constantFrom('', ...text.split('\n')), { maxLength: 150, size: 'max' });
    await fc.assert(
      fc.asyncProperty(someLines, async (lines) => {
        const { chunks } = await parse(path, lines.join('\n'));
        const covered = chunks.flatMap(({ start, end }) =>
          Array.from({ length: end - start + 1 }, (_, index) => start + index),
        );
        expect(covered).toEqual([...new Set(covered)].sort((a, b) => a - b));
        expect(covered.filter((line) => lines[line - 1] !== '')).toEqual(
          lines.flatMap((line, index) => (line === '' ? [] : [index + 1])),
        );
      }),
      { numRuns: 12 },
    );
  });
});

test('chunks take in the comment above, and the code between functions', async () => {
  const text = `import os

# Adds up.
def total(
    items,
):
    return sum(items)

print(total([]))
class Cart:
    """Holds items."""
    def clear(self):
        pass
`;
  expect(await spans('a.py', text)).toEqual([
    'module  1-1',
    'function total 3-7',
    'module  9-9',
    'class Cart 10-11',
    'function clear 12-13',
  ]);
  const { chunks } = await parse('a.py', text);
  expect(chunks[1]).toMatchObject({ signature: 'def total( items, ):', doc: 'Adds up.', wholeStart: 4 });
  expect(chunks[3]).toMatchObject({ doc: 'Holds items.', wholeEnd: 13 });
});

test('a long function is sliced, at the functions inside it where it has any', async () => {
  const body = '  step();\n'.repeat(130);
  expect(await spans('a.js', `function long() {\n${body}  function inner() {\n  }\n  done();\n}\n`)).toEqual([
    'function long 1-60',
    'function long 61-131',
    'function inner 132-133',
    'function long 134-135',
  ]);
});

test('other text is cut at its headings', async () => {
  expect(await spans('README.md', 'Intro\n\n# Use\n```sh\n# no heading\n```\n\n## Limits\nFew.\n')).toEqual([
    'section  1-1',
    'section Use 3-6',
    'section Limits 8-9',
  ]);
  expect(await spans('a.rst', 'One\n===\ntext\n\nTwo\n---\n')).toEqual([
    'section One 1-3',
    'section Two 5-6',
  ]);
  expect(await outline('a.txt', 'def f():')).toEqual({ definitions: [], errorLines: [] });
});

test('the lines that do not parse are named', async () => {
  expect((await outline('a.py', 'def fine():\n    pass\n\ndef broken(:\n    pass\n')).errorLines).toEqual([
    4,
  ]);
  expect((await outline('a.ts', 'function open() {\n  return 1;\n')).errorLines).not.toEqual([]);
});

test('a byte order mark and wide characters shift nothing', async () => {
  const { tags } = await parse('a.py', '\ufeffdef größe():\n    print("😀", 计算())\n');
  expect(tags.definitions).toMatchObject([{ name: 'größe', start: 1, end: 2 }]);
  expect(tags.mentions.map(({ target }) => target)).toEqual(['print', '计算']);
});

test('macros hide no definitions, and make no faults', async () => {
  const names = async (path: string, text: string) => {
    const { definitions, errorLines } = await outline(path, text);
    expect(errorLines).toEqual([]);
    return definitions.map(({ qualifiedName, start }) => `${qualifiedName} ${start}`);
  };
  expect(
    await names('a.h', 'LIB_BEGIN_NAMESPACE\nnamespace in {\nint f() {}\n}\nLIB_END_NAMESPACE\n'),
  ).toEqual(['f 3']);
  expect(await names('a.rs', 'if_unix! {\n    pub fn open() {}\n}\n')).toEqual(['open 2']);
  expect(await names('a.rs', 'table! {\n    a => b\n}\nfn after() {}\n')).toEqual(['after 4']);
});

test('a file that nests too deeply to read is still cut, by section', async () => {
  const text = `use ${'a::{'.repeat(9000)}b${'}'.repeat(9000)};`;
  expect(await spans('a.rs', text)).toEqual(['section  1-1']);
  await expect(outline('a.rs', text)).rejects.toThrow('a.rs is too tangled');
  expect((await outline('a.rs', 'fn f() {}')).definitions).toHaveLength(1);
});

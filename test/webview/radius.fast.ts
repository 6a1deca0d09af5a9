import { expect, test } from 'vitest';
import { layOut, radiiOf } from '../../webview/job/risks/radius';

const at = (path: string, start = 1) => ({ path, start, end: start });
const risk = (name: string | undefined, places) => ({
  level: 'low' as const,
  text: '',
  source: 'computed' as const,
  places,
  subject: name && { name, ...at('cart.js') },
});

test('callers are grouped by file, and a function comes before its file', () => {
  const radii = radiiOf([
    risk(undefined, [at('a.js')]),
    risk('cart.js', [at('a.js'), at('b.js'), at('c.js')]),
    risk('total', [at('a.js', 3), at('b.js', 5), at('b.js', 9)]),
  ]);
  expect(radii.map(({ subject }) => subject.name)).toEqual(['total', 'cart.js']);
  expect(radii[0].files).toEqual([
    { first: at('b.js', 5), uses: 2 },
    { first: at('a.js', 3), uses: 1 },
  ]);
});

test.each([100, 240, 500, 1200])('at %i px no node leaves the drawing or covers another', (width) => {
  for (let count = 1; count <= 20; count++) {
    const { centre, around, height } = layOut(count, width);
    const boxes = [centre, ...around];
    expect(around.length).toBeGreaterThanOrEqual(Math.min(count, 2));
    expect(height).toBeLessThan(200);
    for (const box of boxes) {
      expect(box.x).toBeGreaterThan(-0.01);
      expect(box.x + box.width).toBeLessThan(width + 0.01);
      const next = boxes.filter(({ x, y }) => y === box.y && x >= box.x && x < box.x + box.width);
      expect(next).toEqual([box]);
    }
  }
});

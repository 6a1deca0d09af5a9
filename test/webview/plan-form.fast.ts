import { expect, test } from 'vitest';
import type { Plan } from '../../src/domain/job/plan';
import { blankFile, blankTask, errorIn, formOf, planOf } from '../../webview/job/plan/form';

const total = { name: 'Cart.total', start: 4, end: 9 };
const plan: Plan = {
  summary: 'Round once',
  tasks: [
    {
      title: 'Round the total',
      detail: 'At the end.',
      doneWhen: 'Cents are whole',
      files: [{ path: 'cart.ts', action: 'change', functions: [total, { name: 'round' }] }],
    },
  ],
  risks: [{ level: 'low', text: 'Isolated', source: 'computed', places: [] }],
  tests: ['One item', 'No item'],
  commands: [
    { purpose: 'install', command: 'npm install dinero.js' },
    { purpose: 'format', command: 'npx prettier --write cart.ts' },
  ],
};

test('an untouched form gives the same plan', () => {
  expect(planOf(formOf(plan), plan)).toEqual(plan);
});

test('a function moved to another file loses its lines, and blank rows are left out', () => {
  const form = formOf(plan);
  form.tasks[0].files = [blankFile(), { path: ' order.ts ', action: 'change', functions: 'Cart.total, ,' }];
  expect(planOf(form, plan).tasks[0].files).toEqual([
    { path: 'order.ts', action: 'change', functions: [{ name: 'Cart.total' }] },
  ]);
});

test('a removed command is not in the plan', () => {
  const form = formOf(plan);
  form.commands = form.commands.slice(1);
  expect(planOf(form, plan).commands.map(({ purpose }) => purpose)).toEqual(['format']);
});

test('the fault names the task and what it lacks', () => {
  const form = formOf(plan);
  expect(errorIn(form)).toBeUndefined();
  form.tasks.push(blankTask());
  expect(errorIn(form)).toBe('Task 2 needs a title.');
  form.tasks[1].title = 'Test it';
  expect(errorIn(form)).toBe('Task 2 needs a file.');
});

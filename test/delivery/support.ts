import { chmodSync } from 'node:fs';
import path from 'node:path';
import { previewDelivery } from '../../src/app/delivery/deliver';
import { viewJob } from '../../src/app/jobs/view';
import { treeWith } from '../../src/git/changes';
import { commitTree } from '../../src/git/commits';
import { CART_FIX, CART_ISSUE, openTestProject, SHOP } from '../support/project';
import { edit, task } from '../support/script';

export const COUNT_FIX = edit('src/cart.js', '  return items.length;', '  return items.length + 0;');
export const TWO_HUNKS = CART_FIX + COUNT_FIX;
export const FIXED_CART = SHOP['src/cart.js'].replace('item.price;', 'item.price * item.quantity;');
export const TWICE_CHANGED_CART = FIXED_CART.replace('length;', 'length + 0;');
export const PLAN = {
  summary: 'Multiply each price by its quantity.',
  tasks: [task('Count quantities in the total', { 'src/cart.js': ['cartTotal'] })],
};
export const ORIGIN = {
  host: 'github.com',
  owner: 'acme',
  repository: 'shop',
  number: 7,
  url: 'https://github.com/acme/shop/issues/7',
};

export function addScript(repository, name: string, script: string) {
  repository.write({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(path.join(repository.root, name), 0o755);
  return path.join(repository.root, name);
}

export async function openShop({ answers = {}, ...more } = {}) {
  const opened = await openTestProject({ ...more, answers: { plan: PLAN, ...answers } });
  const { project, act, queue, settle } = opened;
  const planned = async () => settle((await queue(CART_ISSUE, {}, { origin: ORIGIN })).id);

  /** A job at delivery with these files as its change. Its stages, which cost seconds, have not run. */
  async function offered(files: Record<string, string> = { 'src/cart.js': FIXED_CART }) {
    const job = await queue(CART_ISSUE, {}, { origin: ORIGIN });
    const { checkout, base } = job;
    const tree = await treeWith(checkout, base.commit, new Map(Object.entries(files)));
    const head = await commitTree(checkout, tree, base.commit, 'The change');
    const tasks = [{ ...PLAN.tasks[0], files: [{ path: 'src/cart.js', action: 'change', functions: [] }] }];
    const work = { ...job.work, head, plan: { ...PLAN, tasks, risks: [], tests: [] } };
    project.store.jobs.update(job, { status: 'ready', cursor: { ...job.cursor, stage: 'delivery' }, work });
    return viewJob(project, job.id);
  }
  return {
    ...opened,
    offered,
    planned,
    ready: async () => act(await planned(), { type: 'approve' }),
    preview: ({ job }, way) => previewDelivery(project, job.id, { way }),
    deliver: (view, way, request = {}) => act(view, { type: 'deliver', request: { way, ...request } }),
  };
}

import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { countIssues, listIssues } from '../../../src/app/issues';
import { importIssues } from '../../../src/app/tracker/import';
import { Store } from '../../../src/store/store';

const ISSUES = 10_000;
const JOBS = 1000;

const folder = mkdtempSync(path.join(os.tmpdir(), 'fixwright-bench-'));
const store = new Store(path.join(folder, 'store.sqlite'));
const project = { store, repository: { root: folder }, engine: { changed() {} } };

const body = 'The total of the cart is wrong when it holds several pens.\n'.repeat(25);
const rows = Array.from(
  { length: ISSUES },
  (_, at) => `Report ${at},"${body}${at}",P${at % 4},"bug,area-${at % 40}"`,
);
const csv = Buffer.from(['Title,Description,Priority,Labels', ...rows].join('\n'));
const load = () => importIssues(project, { name: 'issues.csv', bytes: Readable.from([csv]) });

/** The median, in milliseconds of CPU time. */
async function measure(work: () => unknown, times = 5) {
  const all = [];
  while (all.length < times) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    all.push((user + system) / 1000);
  }
  return all.sort((a, b) => a - b)[times >> 1];
}

const sidebar = (query) => [listIssues(project, { ...query, limit: 101 }), store.issues.countWaiting(folder)];
const table = (query) => [
  listIssues(project, { ...query, limit: 100 }),
  countIssues(project, query),
  store.issues.labels(),
];

async function main() {
  const imports = { 'first import': await measure(load, 1), 'second import': await measure(load, 1) };
  store.transaction(() => {
    for (const { id } of store.issues.list().slice(0, JOBS)) {
      const cursor = { stage: 'delivery' };
      store.jobs.add({
        id,
        issueId: id,
        checkout: folder,
        status: 'done',
        cursor,
        revision: 0,
        work: body.repeat(15),
      });
    }
  });
  const times = {
    'reading every issue': await measure(() => store.issues.list()),
    sidebar: await measure(() => sidebar({})),
    'table, last page by title': await measure(() => table({ order: 'title', offset: ISSUES - 100 })),
    'table, search': await measure(() => table({ text: '9999' })),
    'table, search beyond ASCII': await measure(() => table({ text: 'größe' })),
    ...imports,
  };
  for (const [name, time] of Object.entries(times))
    console.log(`${name}: ${time.toFixed(0)} ms, ${(time / times['reading every issue']).toFixed(2)} ×`);
}

void main().finally(() => {
  store.close();
  rmSync(folder, { recursive: true });
});

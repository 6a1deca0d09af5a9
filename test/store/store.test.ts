import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/platform/sqlite';
import { Store } from '../../src/store/store';
import { openTestProject } from '../support/project';
import { scratchFolder } from '../support/repository';

test('a store from a newer release is refused, untouched', () => {
  const file = path.join(scratchFolder(), 'store.sqlite');
  const database = new Database(file);
  database.exec('PRAGMA user_version = 99');
  database.close();
  const before = readFileSync(file);
  expect(() => new Store(file)).toThrow('Update Fixwright');
  expect(readFileSync(file)).toEqual(before);
});

test('an issue comes back as it was stored', () => {
  const file = path.join(scratchFolder(), 'store.sqlite');
  const writer = new Store(file);
  const issue = writer.issues.add({
    title: `'); DROP TABLE issues; --`,
    body: '修复 😀',
    priority: 'high',
    labels: ['a"b'],
  });
  writer.close();
  const reader = new Store(file);
  expect(reader.issues.list()).toEqual([issue]);
  reader.close();
});

test('of two writes from the same reading, the second is dropped', async () => {
  const { project, queue } = await openTestProject();
  const job = await queue();
  expect(project.store.jobs.update(job, { status: 'cancelled' }).revision).toBe(1);
  expect(project.store.jobs.update(job, { status: 'running' })).toBeUndefined();
  expect(project.store.jobs.get(job.id).status).toBe('cancelled');
});

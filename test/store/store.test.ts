import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Database, openDatabase } from '../../src/platform/sqlite';
import { STORE_FORMAT } from '../../src/store/schema';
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

test('a damaged store is left as it is, and the message says where it is and what to do', () => {
  const file = path.join(scratchFolder(), 'store.sqlite');
  const damaged = 'not a store\n'.repeat(500);
  writeFileSync(file, damaged);
  expect(() => new Store(file)).toThrow(file);
  expect(() => new Store(file)).toThrow('Restore it from a backup');
  expect(readFileSync(file, 'utf8')).toBe(damaged);
});

test('a new store opens while another process is still making it', () => {
  const file = path.join(scratchFolder(), 'store.sqlite');
  const other = new Database(file);
  other.exec(STORE_FORMAT.migrations.join(';'));
  other.exec(`PRAGMA user_version = ${STORE_FORMAT.migrations.length}; BEGIN IMMEDIATE`);
  const store = new Store(file);
  other.exec('COMMIT');
  const issue = store.issues.add({ title: 'First', body: '', priority: 'high', labels: [] });
  expect(store.issues.list()).toEqual([issue]);
  store.close();
  other.close();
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

test('no migration runs while an older release holds a job', async () => {
  const { project, queue } = await openTestProject();
  const job = await queue();
  const running = project.store.jobs.update(job, { status: 'running' });
  project.store.leases.take(job.id, 'older release');
  const file = path.join(project.stateFolder, 'store.sqlite');
  const database = new Database(file);
  const later = { ...STORE_FORMAT, migrations: [...STORE_FORMAT.migrations, 'CREATE TABLE later (id)'] };
  const version = () => database.all('PRAGMA user_version')[0].user_version;

  expect(() => openDatabase(file, later)).toThrow('An older Fixwright is running');
  expect(version()).toBe(STORE_FORMAT.migrations.length);
  project.store.jobs.update(running, { status: 'cancelled' });
  openDatabase(file, later).close();
  expect(version()).toBe(later.migrations.length);
  database.close();
});

import { EventEmitter } from 'node:events';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { findSandbox } from '../checks/sandbox/sandbox';
import type { Codebase } from '../codebase/codebase';
import type { IndexStatus } from '../domain/codebase';
import type { Job } from '../domain/job/job';
import { problemOf } from '../domain/problem';
import type { Settings } from '../domain/settings';
import type { Activity } from '../protocol/job-view';
import { Engine } from '../engine/engine';
import type { ForgeAccess } from '../forge/access';
import { Forge } from '../forge/forge';
import { findRepository, type Repository } from '../git/repository';
import { Worktree } from '../git/worktree';
import type { Models } from '../models/models';
import type { Knowledge } from '../stages/stage';
import { Store } from '../store/store';
import { cleanUp } from './jobs/clean-up';
import { openCodebase } from './search/codebase';
import { openKnowledge } from './state/knowledge';
import { learnFromJobs } from './jobs/learn';
import { StackIndexes } from './stacks/indexes';
import { stateFolderOf, storeFileOf } from './state/folders';
import { findState } from './state/follow';

/** What the editor and the command line each bring. */
export interface Host {
  home: string;
  models: Models;
  forge: ForgeAccess;
  settings(): Settings;
  /** Absent: the index lives under `home`. */
  indexFolder?(repository: Repository): string;
  log(line: string): void;
}

interface ProjectEvents {
  /** An issue or a job has changed, here or in another process. */
  changed: [];
  activity: [Activity];
  index: [IndexStatus];
  /** A job that ran here has reached a gate or failed. */
  stopped: [Job];
  /** What the user must be told, whichever of their commands led to it. */
  notice: [string];
}

/** One open checkout. */
export interface Project {
  host: Host;
  repository: Repository;
  /** The repository's own folder under the home folder. */
  stateFolder: string;
  store: Store;
  codebase: Codebase;
  stackIndexes: StackIndexes;
  forge: Forge;
  knowledge: Knowledge;
  engine: Engine;
  events: EventEmitter<ProjectEvents>;
  worktreeOf(job: Job): Worktree;
  close(): Promise<void>;
}

export async function openProject(folder: string, host: Host): Promise<Project> {
  const repository = await findRepository(folder);
  const key = await findState(host.home, repository);
  const stateFolder = stateFolderOf(host.home, key);
  const events = new EventEmitter<ProjectEvents>();
  const store = new Store(storeFileOf(host.home, key));
  // Creating a store takes about as long as the editor's extension host may be kept busy.
  await setImmediate();
  const codebase = openCodebase(repository, host, (status) => events.emit('index', status));
  const forge = new Forge(repository.root, host.forge);
  const knowledge = openKnowledge(repository, key, host, forge, store);
  const stackIndexes = new StackIndexes({ host, repository, stateFolder, store });
  const worktreeOf = (job: Job) => {
    const name = job.folderName ?? path.basename(job.checkout);
    return new Worktree(repository.root, path.join(stateFolder, `${name}-${job.id}`), job);
  };
  const engine = new Engine({
    checkout: repository.root,
    repository,
    store,
    stateFolder,
    findSandbox: () => findSandbox(host.home, host.settings().sandbox),
    codebaseOf: async (job, signal) => (await stackIndexes.of(job, signal)) ?? codebase,
    knowledge,
    models: host.models,
    agents: () => host.settings().agents,
    worktreeOf,
    log: (line) => host.log(line),
    onChange: () => events.emit('changed'),
    onActivity: (activity) => events.emit('activity', activity),
    jobsAtOnce: () => host.settings().jobsAtOnce,
    onSettled: (job) => events.emit('stopped', job),
  });
  let cleaned = Promise.resolve();
  events.on('stopped', () => {
    cleaned = cleaned
      .then(() => cleanUp(project))
      .catch((error: unknown) => host.log(problemOf(error).message));
  });
  let closed: Promise<void> | undefined;
  const close = (): Promise<void> =>
    (closed ??= Promise.all([
      engine.close(),
      codebase.close(),
      stackIndexes.close(),
      stopLearning().then(() => knowledge.memory.close()),
      cleaned,
    ]).then(() => store.close()));
  const project = {
    host,
    repository,
    stateFolder,
    store,
    codebase,
    stackIndexes,
    forge,
    knowledge,
    engine,
    events,
    worktreeOf,
    close,
  };
  const stopLearning = learnFromJobs(project);
  return project;
}

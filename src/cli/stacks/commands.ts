import { findChain } from '../../app/chains/chains';
import { ask as askChat } from '../../app/chat/ask';
import type { Project } from '../../app/project';
import { actOnStack } from '../../app/stacks/act-on-stack';
import { advanceStack } from '../../app/stacks/advance';
import { mergeStack, previewStackMerge } from '../../app/stacks/merge';
import { deliverStack, type StackDelivery } from '../../app/stacks/pull-requests';
import { getStack, createStack, deleteStack, editStack } from '../../app/stacks/stacks';
import { recoverWork } from '../../app/stacks/supersede';
import { readTasksFile } from '../../app/stacks/tasks-file';
import { listStacks, viewStack } from '../../app/stacks/view-stack';
import { checkReachable, modelsForJob } from '../../app/jobs/start';
import type { ModelName } from '../../domain/model';
import { badInput, failure } from '../../domain/problem';
import { titleOf } from '../../domain/stack/stack';
import { readTasks } from '../../domain/stack/tasks-text';
import type { StackAction, StackView } from '../../protocol/stack-view';
import { answerInTerminal } from '../answer';
import { describeMerge, stackResult } from './describe';
import { prepareModel } from '../downloads';
import { chooseFirstModel } from '../first-model';
import { runThroughGates } from '../drive';
import type { CommonOptions } from '../host';
import { prepareModels } from '../job-models';
import { withProject } from '../project';
import { openInput } from '../read-issue';
import { EXIT, type Result } from '../result';
import { confirmOrCancel, canPrompt, colours, lines, say } from '../terminal';

function textOfFile(file: string): Promise<string> {
  const { bytes, name } = openInput(file);
  return readTasksFile(bytes, name);
}

const shown = async (project: Project, stackId: string) => stackResult(await viewStack(project, stackId));

function entryAt(project: Project, stackId: string, position: string): string {
  const { entries } = getStack(project, stackId);
  const entry = entries[Number(position) - 1];
  if (!entry) throw badInput(`This stack has no task ${position}. Name one from 1 to ${entries.length}.`);
  return entry.id;
}

export async function create(
  options: CommonOptions & { tasks: string; name?: string; chain?: string; testCommand?: string },
): Promise<Result> {
  const { name, chain, testCommand } = options;
  const text = await textOfFile(options.tasks);
  return withProject(options, async (project) => {
    if (chain) await findChain(project, chain);
    const { id } = createStack(project, [
      { type: 'configure', name, chain, testCommand },
      { type: 'import', text },
    ]);
    return shown(project, id);
  });
}

export const list = (options: CommonOptions): Promise<Result> =>
  withProject(options, (project) => {
    const json = listStacks(project).map(({ id, name, state, done, total }) => ({
      stack: id,
      name,
      state,
      done,
      total,
    }));
    const rows = json.map(
      ({ stack, name, state, done, total }) =>
        `${stack}  ${state.padEnd(8)} ${`${done}/${total}`.padEnd(6)} ${name}`,
    );
    const none = 'No stacks yet. Make one with: fixwright stack new --tasks FILE';
    return Promise.resolve({ json, text: lines(rows.length > 0 ? rows : [none]) });
  });

export const show = (stackId: string, options: CommonOptions) =>
  withProject(options, (project) => shown(project, stackId));

interface RunOptions extends CommonOptions {
  model?: ModelName;
  yes?: boolean;
  keep?: boolean;
  from?: string;
}

/** Downloads what is missing, and says why if this terminal cannot reach a model. */
async function prepare(project: Project, stackId: string, options: RunOptions) {
  const { entries, chain: name } = getStack(project, stackId);
  if (entries.every(({ kind }) => kind === 'pause')) return options.model;
  const chain = await findChain(project, name || undefined);
  const model = await prepareModels(project.host, chain, options);
  await checkReachable(project, { chain, models: await modelsForJob(project, model) });
  return model;
}

/** Runs one job after another, until the stack has finished or one of them gets no further. */
async function runJobs(project: Project, stackId: string, yes: boolean): Promise<StackView> {
  const tried = new Set<string>();
  for (;;) {
    await advanceStack(project, stackId);
    const view = await viewStack(project, stackId);
    const entry = view.entries.find(({ state }) => state === 'working' || state === 'waiting');
    if (!entry?.job || tried.has(entry.job.id)) return view;
    tried.add(entry.job.id);
    say(`\nTask ${view.entries.indexOf(entry) + 1}: ${titleOf(entry)}`, colours.bold);
    await runThroughGates(project, entry.job.id, yes);
  }
}

export const run = (stackId: string, options: RunOptions): Promise<Result> =>
  withProject(options, async (project) => {
    const model = await prepare(project, stackId, options);
    if (options.keep) {
      const held = (await viewStack(project, stackId)).entries.find(({ state }) => state === 'held');
      if (!held) throw badInput('No task of this stack is on hold, so there is nothing for --keep to keep.');
      await actOnStack(project, stackId, { type: 'keep', entryId: held.id });
    }
    const action: StackAction = options.from
      ? { type: 'rerunAfter', entryId: entryAt(project, stackId, options.from) }
      : { type: 'run' };
    await actOnStack(project, stackId, action, model);
    const view = await runJobs(project, stackId, options.yes ?? false);
    const exitCode =
      view.state === 'ready' ? EXIT.done : view.state === 'waiting' ? EXIT.waiting : EXIT.failed;
    return { ...stackResult(view), exitCode };
  });

export async function back(
  stackId: string,
  position: string,
  options: CommonOptions & { tasks?: string },
): Promise<Result> {
  const text = options.tasks === undefined ? undefined : await textOfFile(options.tasks);
  // A file that cannot be read as tasks must fail before anything is superseded.
  const entries = text === undefined ? undefined : readTasks(text).entries;
  return withProject(options, async (project) => {
    const entryId = entryAt(project, stackId, position);
    if (!entries || getStack(project, stackId).entries.some(({ id, run }) => id === entryId && run))
      await actOnStack(project, stackId, { type: 'goBack', entryId });
    if (entries) {
      editStack(project, stackId, { type: 'insert', entries, before: entryId });
      editStack(project, stackId, { type: 'remove', entryId });
    }
    return shown(project, stackId);
  });
}

export const editByHand = (stackId: string, position: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    await actOnStack(project, stackId, { type: 'editByHand', entryId: entryAt(project, stackId, position) });
    return shown(project, stackId);
  });

export const drop = (stackId: string, position: string, options: CommonOptions): Promise<Result> =>
  withProject(options, (project) => {
    editStack(project, stackId, { type: 'remove', entryId: entryAt(project, stackId, position) });
    return shown(project, stackId);
  });

export const recover = (stackId: string, workId: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    const branch = await recoverWork(project, stackId, workId);
    return { json: { branch }, text: lines([`That work is on the branch ${branch}.`]) };
  });

/** Returns the key of the preview that was agreed to. */
async function askAboutWarnings(project: Project, stackId: string): Promise<string> {
  const { warnings, obstacles, key } = await previewStackMerge(project, stackId);
  if (warnings.length === 0 || obstacles.length > 0) return key;
  say(warnings.join('\n'), colours.yellow);
  await confirmOrCancel('Merge it anyway?');
  return key;
}

async function refuseFailing(project: Project, stackId: string, verb: string): Promise<void> {
  const failing = (await viewStack(project, stackId)).entries.findIndex(({ job }) => job?.proof === 'failed');
  if (failing >= 0)
    throw failure(`The tests failed on task ${failing + 1}. To ${verb} it anyway, add --allow-failing.`);
}

export const deliver = (
  stackId: string,
  options: CommonOptions & StackDelivery & { allowFailing?: boolean },
): Promise<Result> =>
  withProject(options, async (project) => {
    if (!options.allowFailing) await refuseFailing(project, stackId, 'deliver');
    const { published, cautions } = await deliverStack(project, stackId, options);
    const pullRequests = published.map(({ position, branch, pullRequest, isMerged = false }) => ({
      task: position,
      branch,
      number: pullRequest?.number,
      url: pullRequest?.url,
      merged: isMerged,
    }));
    return {
      json: { stack: stackId, pullRequests, cautions },
      text: lines([
        ...pullRequests.map(({ task, url = '', merged }) => `${task}. ${url}${merged ? ' (merged)' : ''}`),
        ...cautions,
      ]),
    };
  });

export const merge = (
  stackId: string,
  options: CommonOptions & { preview?: boolean; squash?: boolean; allowFailing?: boolean; yes?: boolean },
): Promise<Result> =>
  withProject(options, async (project) => {
    const landed = !options.preview;
    if (landed && !options.allowFailing) await refuseFailing(project, stackId, 'merge');
    const seen = landed && canPrompt() && !options.yes ? await askAboutWarnings(project, stackId) : undefined;
    const preview = await (landed
      ? mergeStack(project, stackId, options.squash ? 'squash' : 'merge', seen)
      : previewStackMerge(project, stackId));
    const { merges, paths, obstacles, warnings } = preview;
    const isBlocked = obstacles.length > 0 || merges.some(({ conflicts }) => conflicts.length > 0);
    return {
      json: { stack: stackId, landed, merges, paths, obstacles, warnings },
      text: lines([
        ...describeMerge(landed && options.squash ? { ...preview, merges: [] } : preview),
        landed ? `Merged into ${merges.at(-1)?.into ?? ''}.` : 'Nothing was changed.',
      ]),
      exitCode: isBlocked ? EXIT.failed : EXIT.done,
    };
  });

export const ask = (stackId: string, question: string, options: RunOptions): Promise<Result> =>
  withProject(options, async (project) => {
    if (!options.model) await chooseFirstModel(project.host, options.yes ?? false);
    const model = await prepareModel(
      project.host,
      (await modelsForJob(project, options.model)).planner,
      options.yes ?? false,
    );
    return answerInTerminal((asked) => askChat(project, stackId, question, { ...asked, model }));
  });

export const remove = (stackId: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    await deleteStack(project, stackId);
    return {
      json: { stack: stackId },
      text: lines([`Stack ${stackId} is deleted, with its jobs and branches.`]),
    };
  });

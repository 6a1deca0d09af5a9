import * as vscode from 'vscode';
import { listChains } from '../../app/chains/chains';
import { ask } from '../../app/chat/ask';
import { actOnStack } from '../../app/stacks/act-on-stack';
import { mergeStack, previewStackMerge } from '../../app/stacks/merge';
import { deliverStack } from '../../app/stacks/pull-requests';
import { clearStackChat, listStackChat, deleteStack, editStack } from '../../app/stacks/stacks';
import { recoverWork, supersededIn } from '../../app/stacks/supersede';
import { readTasksFile } from '../../app/stacks/tasks-file';
import { viewStack } from '../../app/stacks/view-stack';
import { titleOf } from '../../domain/stack/stack';
import type { StackAction, StackView } from '../../protocol/stack-view';
import { showDiff } from './diffs';
import { inert } from '../text';
import { chooseFile, openWorktreeIn } from '../workbench';
import { chats, followChat } from '../panel/chat';
import type { Presenter, Visit } from '../panel/presenter';
import type { RouteOf } from '../panel/route';

function diffOf(view: StackView, id: string) {
  const entry = view.entries.find((one) => one.id === id);
  if (entry?.run && entry.tip) return { title: titleOf(entry), from: entry.run.base, to: entry.tip };
  const { title, base, commit } = supersededIn(view, id);
  return { title, from: base, to: commit };
}

export function presentStack(visit: Visit, { stackId }: RouteOf<'stack'>): Presenter {
  const { project, host } = visit;

  const forge = project.forge.kind();
  const { current, refresh } = followChat(visit, () =>
    Promise.all([viewStack(project, stackId), listChains(project)]),
  );

  async function confirmAction({ type }: StackAction): Promise<boolean> {
    if (type === 'run' || type === 'rerunAfter') return host.prepareModels(project);
    const detail =
      'It and the tasks after it can then be edited and run again. What they did stays under Superseded work.';
    return type !== 'goBack' || visit.confirm('Go back to this task?', detail, 'Go Back');
  }

  return {
    async draw() {
      const [view, chains] = await current();
      const chain = (view.chain ?? project.host.settings().chain).toLowerCase();
      return {
        kind: 'stack',
        repository: project.repository.name,
        view,
        chain,
        chains: [...new Set([...chains.map(({ name }) => name.toLowerCase()), chain])],
        turns: listStackChat(project, stackId),
        answering: chats.answering(stackId),
        forge: await forge,
      };
    },
    handlers: {
      refresh,
      editStack: (edit) => void editStack(project, stackId, edit),
      async openTasksFile() {
        const defaultUri = host.projects.uriOf(project, '');
        const file = await chooseFile({ title: 'Open Tasks', defaultUri });
        if (!file) return;
        const text = await readTasksFile(file.read(), file.name);
        editStack(project, stackId, { type: 'import', text });
      },
      async actOnStack(action) {
        if (await confirmAction(action)) await actOnStack(project, stackId, action);
      },
      showStackJob: ({ jobId }) => visit.navigate({ kind: 'job', jobId }),
      showStackDiff: async ({ id }) =>
        showDiff(host.projects, project, diffOf(await viewStack(project, stackId), id)),
      openStackWorktree: async ({ place }) =>
        openWorktreeIn(place, (await viewStack(project, stackId)).worktree),
      async recoverWork({ id }) {
        const branch = await recoverWork(project, stackId, id);
        void vscode.window.showInformationMessage(inert(`That work is on the branch ${branch}.`));
      },
      previewStackMerge: () => previewStackMerge(project, stackId),
      deliverStack: async () => (await deliverStack(project, stackId, {})).cautions,
      mergeStack: ({ method, key }) => mergeStack(project, stackId, method, key).then(() => undefined),
      async deleteStack() {
        const detail =
          'Its tasks, chat, jobs, numbered branches, worktrees and superseded work are removed. What you have merged stays.';
        if (!(await visit.confirm('Delete this stack?', detail, 'Delete'))) return;
        chats.stop(stackId);
        await deleteStack(project, stackId);
        visit.close();
      },
      async ask({ question }) {
        if (!(await host.prepareModels(project))) return false;
        await chats.start(stackId, (options) => ask(project, stackId, question, options));
        return true;
      },
      stopAnswer: () => chats.stop(stackId),
      async clearChat() {
        if (!(await visit.confirm('Clear the chat?', 'The tasks stay as they are.', 'Clear'))) return;
        chats.stop(stackId);
        clearStackChat(project, stackId);
        visit.redraw();
      },
    },
  };
}

import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import { serveStacks } from '../../app/stacks/advance';
import { emptyStack } from '../../app/stacks/stacks';
import { badInput } from '../../domain/problem';
import type { Panel } from '../panel/panel';
import type { Projects } from '../projects';
import { inert, quoted } from '../text';
import { provideStackFiles } from './diffs';
import { StackItem, StackList } from './list';

/** Keeps stacks going in this window, lists them, and tells the user of one that needs them. */
export function startStacks(projects: Projects, panel: Panel) {
  const show = (project: Project, stackId: string) => panel.open(project, { kind: 'stack', stackId });
  async function announce({ project, row: { id, name, notice = '' } }: StackItem) {
    if (panel.showsStack(id)) return;
    if (await vscode.window.showInformationMessage(inert(`${quoted(name)}: ${notice}`), 'Show Stack'))
      show(project, id);
  }
  const list = new StackList(projects, (item) => void announce(item));

  async function pick(): Promise<StackItem | undefined> {
    const choices = list
      .getChildren()
      .map((item) => ({ label: inert(item.row.name), description: inert(item.description), item }));
    if (choices.length === 0)
      throw badInput('There is no stack here yet. Start one with "Fixwright: Plan Stacked Tasks".');
    return (await vscode.window.showQuickPick(choices, { placeHolder: 'Choose a stack' }))?.item;
  }

  return {
    subscriptions: [list, provideStackFiles(projects), projects.onDidOpen(serveStacks)],
    commands: {
      planStack: async () => {
        const project = await projects.pick();
        if (!project) return;
        show(project, emptyStack(project).id);
      },
      openStack: async (argument: unknown) => {
        const item = argument instanceof StackItem ? argument : await pick();
        if (item) show(item.project, item.row.id);
      },
    },
  };
}

import * as vscode from 'vscode';
import { listChains } from '../../app/chains/chains';
import { SOURCE_LABELS } from '../../protocol/saved-chain';
import type { PanelHost } from '../panel/host';
import type { Panel } from '../panel/panel';
import type { Sidebar } from '../sidebar/sidebar';
import { capitalised } from '../text';

export function chainCommands(sidebar: Sidebar, panel: Panel, host: PanelHost) {
  return {
    async editChains(argument: unknown) {
      const project = await sidebar.projectFor(argument);
      if (project) panel.open(project, { kind: 'chains' });
    },
    fixWithChain: sidebar.onIssue(async ({ project, row: { issue } }) => {
      const choices = (await listChains(project)).flatMap(({ name, source, chain }) => {
        const detail = chain?.steps.map(({ role }) => role).join(' → ');
        return chain ? [{ name, label: capitalised(name), description: SOURCE_LABELS[source], detail }] : [];
      });
      const choice = await vscode.window.showQuickPick(choices, { placeHolder: 'Choose a chain' });
      if (choice) await host.startJob(project, issue.id, [], { chain: choice.name });
    }),
  };
}

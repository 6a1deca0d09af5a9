import * as vscode from 'vscode';
import type { Project } from '../../app/project';
import type { IndexReport } from '../../domain/codebase';
import { counted } from '../../domain/text';
import type { EmbedderDownload } from '../indexing/embedder';
import { isBusy, sentenceOf } from '../indexing/summary';
import { updateIndex } from '../indexing/watcher';
import type { Projects } from '../projects';
import { inert, sizeOf } from '../text';

interface Choice extends vscode.QuickPickItem {
  act(): unknown;
}

/** A failure shows in the index's status. */
const rebuild = (project: Project) => void project.codebase.rebuild().catch(() => undefined);

export function indexCommands(projects: Projects, embedder: EmbedderDownload) {
  async function showSkipped(project: Project, skipped: IndexReport['skipped']) {
    const files = skipped.map(({ path, reason }) => ({
      label: inert(path),
      description: inert(reason),
      path,
    }));
    const file = await vscode.window.showQuickPick(files, {
      title: 'Skipped Files',
      matchOnDescription: true,
    });
    if (file) await vscode.commands.executeCommand('vscode.open', projects.uriOf(project, file.path));
  }

  async function choicesFor(project: Project): Promise<Choice[]> {
    const { codebase } = project;
    const { status } = codebase;
    const isSearchable = status.phase === 'ready' || status.phase === 'vectors';
    const skipped = isSearchable ? (await codebase.report()).skipped : [];
    const offer = await embedder.offer();
    const choices: (Choice | false | undefined)[] = [
      isBusy(status)
        ? {
            label: '$(debug-stop) Cancel Indexing',
            description: 'keeps what is done',
            act: () => codebase.cancel(),
          }
        : {
            label: '$(sync) Update Index',
            description: 'reads the files that changed',
            detail: status.notice && inert(status.notice),
            act: () => updateIndex(project),
          },
      skipped.length > 0 && {
        label: '$(exclude) Show Skipped Files',
        description: counted(skipped.length, 'file'),
        act: () => showSkipped(project, skipped),
      },
      offer && {
        label: '$(cloud-download) Turn On Search by Meaning…',
        description: `a download of ${sizeOf(offer.bytes)}`,
        act: () => embedder.ask(offer),
      },
      {
        label: '$(debug-restart) Rebuild Index',
        description: 'reads every file again',
        act: () => rebuild(project),
      },
      {
        label: '$(folder) Limit to Folders…',
        act: () =>
          vscode.commands.executeCommand('workbench.action.openWorkspaceSettings', {
            query: 'fixwright.index.folders',
          }),
      },
    ];
    return choices.filter((choice) => !!choice);
  }

  return {
    showIndex: async () => {
      const project = await projects.pick();
      if (!project) return;
      const title = inert(`Index of ${project.repository.name}`);
      const placeHolder = sentenceOf(project.codebase.status);
      // A notification that closes gives the focus back to the panel a moment later, which would dismiss the list.
      const options = { title, placeHolder, ignoreFocusOut: true };
      await (await vscode.window.showQuickPick(choicesFor(project), options))?.act();
    },
    rebuildIndex: async () => {
      const project = await projects.pick();
      if (project) rebuild(project);
    },
  };
}

import * as vscode from 'vscode';
import {
  addChain,
  findChain,
  listChains,
  removeChain,
  resetChain,
  savedChain,
  updateChainFrom,
} from '../../app/chains/chains';
import { describeDependents } from '../../app/chains/dependents';
import { listedModels } from '../../app/chains/listed';
import type { Project } from '../../app/project';
import { ChainName, DEFAULT_CHAIN } from '../../domain/chain/chain';
import { ChatRole, type ModelName } from '../../domain/model';
import { foldName } from '../../protocol/saved-chain';
import { saveSetting } from '../settings';
import type { Presenter, Visit } from './presenter';
import type { RouteOf } from './route';

const HOMES = [
  { label: 'For Me', description: 'in all my repositories', home: 'user' },
  { label: 'In the Repository', description: '.fixwright/chains, to commit and share', home: 'repository' },
] as const;

/** Asks for a name and a place, and saves a copy there. Returns the name. */
async function copy(project: Project, source: string): Promise<string | undefined> {
  const [chain, chains] = await Promise.all([findChain(project, source), listChains(project)]);
  const title = 'New Chain';
  const typed = await vscode.window.showInputBox({
    title,
    prompt: `Its name. It starts as a copy of “${source}”.`,
    validateInput: (text) =>
      chains.some(({ name }) => name === foldName(text))
        ? 'A chain has that name already.'
        : ChainName.safeParse(foldName(text)).error?.issues[0]?.message,
  });
  if (!typed) return undefined;
  const place = await vscode.window.showQuickPick(HOMES, { title, placeHolder: 'Where to save it' });
  if (!place) return undefined;
  await addChain(project, { ...chain, name: foldName(typed) }, place.home);
  return foldName(typed);
}

export function presentChains(visit: Visit, route: RouteOf<'chains'>): Presenter {
  const { project, host } = visit;
  let name = route.name ?? foldName(project.host.settings().chain);
  let listed: ModelName[] | undefined;

  async function probe() {
    // Invalid settings are reported by themselves; the chips then go unmarked.
    listed = await listedModels(project.host).catch(() => undefined);
    visit.redraw();
  }
  void probe();
  const watcher = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration('fixwright')) void probe();
  });
  visit.ended.addEventListener('abort', () => void watcher.dispose());

  function select(next: string) {
    name = next;
    visit.remember({ kind: 'chains', name });
    visit.redraw();
  }

  return {
    async draw() {
      const chains = await listChains(project);
      const { chain: defaultName, model, roles } = project.host.settings();
      // Its file may have gone since it was selected.
      const selected =
        chains.find((one) => one.name === name) ?? (await savedChain(project, DEFAULT_CHAIN.name));
      name = selected.name;
      const roleModels = {
        ...(model && Object.fromEntries(ChatRole.options.map((role) => [role, model]))),
        ...roles,
      };
      return {
        kind: 'chains',
        repository: project.repository.name,
        chains,
        selected,
        defaultName: foldName(defaultName),
        roleModels,
        listed,
      };
    },
    handlers: {
      refresh: () => visit.redraw(),
      selectChain: (chosen) => select(chosen.name),
      async saveChain({ base, chain }) {
        const isSaved = await updateChainFrom(project, base, chain);
        visit.redraw();
        return isSaved;
      },
      async pickStepModel({ role, model }) {
        const picked = await host.pickStepModel(role, model);
        // The model may just have been downloaded, or its server added.
        if (picked?.model && listed) listed = [...listed, picked.model];
        void probe();
        return picked;
      },
      copyChain: async () => select((await copy(project, name)) ?? name),
      async resetChain() {
        const preset = name;
        if (!(await visit.confirm(`Reset “${preset}”?`, 'Your edits to this preset are lost.', 'Reset')))
          return false;
        await resetChain(project, preset);
        visit.redraw();
        return true;
      },
      async removeChain() {
        const removed = name;
        const { source } = await savedChain(project, removed);
        const dependents = (source === 'user' ? host.projects.all() : [project]).flatMap((one) =>
          describeDependents(one, removed),
        );
        const detail = [...dependents, 'Its file is removed. Jobs keep their own copy.'].join('\n\n');
        if (!(await visit.confirm(`Delete “${removed}”?`, detail, 'Delete'))) return;
        await removeChain(project, removed);
        if (foldName(project.host.settings().chain) === removed)
          await saveSetting('chain', DEFAULT_CHAIN.name);
        select(DEFAULT_CHAIN.name);
      },
      async openChainFile() {
        const { file } = await savedChain(project, name);
        if (file)
          await vscode.window.showTextDocument(vscode.Uri.file(file), {
            viewColumn: vscode.ViewColumn.Beside,
          });
      },
      async makeChainDefault() {
        await saveSetting('chain', name);
        visit.redraw();
      },
    },
  };
}

import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { ScreenOf } from '../../protocol/panel';
import { problemOf } from '../../domain/problem';
import { counted, shorten } from '../../domain/text';
import type { Memory } from '../../memory/memory';
import { openSettings } from '../settings';
import { inert } from '../text';
import type { Presenter, Visit } from './presenter';

const MOST_SHOWN = 200;

async function exportToFile(memory: Memory, repository: string): Promise<void> {
  const exported = await memory.export();
  const defaultUri = vscode.Uri.file(path.join(os.homedir(), `${repository}-memory.json`));
  const file = await vscode.window.showSaveDialog({
    title: 'Export Memory',
    defaultUri,
    filters: { JSON: ['json'] },
  });
  if (!file) return;
  await vscode.workspace.fs.writeFile(file, Buffer.from(`${JSON.stringify(exported, null, 2)}\n`));
  void vscode.window.showInformationMessage(
    inert(`Exported ${counted(exported.memories.length, 'item')} to ${file.fsPath}.`),
  );
}

export function presentMemory(visit: Visit): Presenter {
  const { knowledge, host, repository } = visit.project;
  const { memory } = knowledge;
  let query = '';
  let found: Pick<ScreenOf<'memory'>, 'entries' | 'total' | 'problem'> = { total: 0 };
  let reads = 0;

  async function read() {
    const turn = ++reads;
    const entries = !memory.isOn
      ? Promise.resolve([])
      : query
        ? memory.search(query, MOST_SHOWN)
        : memory.list();
    const result = await entries.then(
      (all) => ({ entries: all.slice(0, MOST_SHOWN), total: all.length }),
      (error: unknown) => ({ total: 0, problem: problemOf(error) }),
    );
    // The latest search wins, whichever ends first.
    if (turn !== reads) return;
    found = result;
    visit.redraw();
  }
  void read();

  const watchers = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('fixwright.memory') && read(),
    ),
    // The command line and other windows write to it too.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && read()),
  );
  visit.ended.addEventListener('abort', () => void watchers.dispose());

  return {
    draw: () => ({
      kind: 'memory',
      repository: repository.name,
      backend: host.settings().memory.backend,
      kinds: [...memory.kinds().keys()],
      query,
      ...found,
    }),
    handlers: {
      searchMemory(parameters) {
        query = parameters.query.trim();
        return read();
      },
      async writeMemory(draft) {
        const { id } = await memory.write({ ...draft, author: 'user' });
        await read();
        return id;
      },
      async editMemory({ id, ...changes }) {
        await memory.edit(id, changes).finally(read);
      },
      async deleteMemory({ id }) {
        const entry = await memory.find(id);
        if (entry && (await visit.confirm('Delete this memory?', shorten(entry.text, 200), 'Delete')))
          await memory.remove(id);
        await read();
      },
      exportMemory: () => exportToFile(memory, repository.name),
      turnOnMemory: () =>
        vscode.workspace
          .getConfiguration('fixwright.memory')
          .update('backend', 'local', vscode.ConfigurationTarget.Global),
      openMemorySettings: () => openSettings('fixwright.memory'),
    },
  };
}

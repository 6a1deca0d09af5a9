import { readFileSync } from 'node:fs';
import path from 'node:path';
import { callTool } from '../../../src/agent/tool';
import { commitFiles, worktreeFiles } from '../../../src/agent/tools/files';
import { lookupTools } from '../../../src/agent/tools/lookup';
import { writeTools } from '../../../src/agent/tools/write';
import { Workspace } from '../../../src/agent/workspace';
import { Codebase } from '../../../src/codebase/codebase';
import { git } from '../../../src/git/run';
import { listTree } from '../../../src/git/trees';
import { Worktree } from '../../../src/git/worktree';

const CALLS = 31;
const MILLISECONDS_A_TICK = 10;

/** The CPU time of a process and all that it has started, alive or not. Only Linux tells it. */
function cpuMilliseconds(pid = process.pid): number {
  const ticks = readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /, '')
    .split(' ')
    .slice(11, 15);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const own = ticks.reduce((sum, count) => sum + Number(count), 0) * MILLISECONDS_A_TICK;
  return children.reduce((sum, child) => sum + cpuMilliseconds(Number(child)), own);
}

/** The median CPU time of each kind of call, over Python files spread evenly through the checkout. */
export async function timeTools(root: string, indexFolder: string, work: string): Promise<string[][]> {
  const base = await git(root, ['rev-parse', 'HEAD']);
  const worktree = new Worktree(root, path.join(work, 'tools'), { id: 'tools', branch: 'tools' });
  const codebase = new Codebase({ root, indexFolder, folders: () => [], embedder: async () => undefined });
  try {
    await codebase.update();
    await worktree.moveTo(base);
    const workspace = new Workspace({ id: 'tools', root, worktree }, base);
    const sources = [...(await listTree(root, base)).keys()].flatMap((name) => {
      const [line, word] =
        (name.endsWith('.py') && /^def (\w{6,})\(.*/m.exec(readFileSync(path.join(root, name), 'utf8'))) ||
        [];
      return line ? { path: name, line, word } : [];
    });
    const sample = Array.from(
      { length: CALLS },
      (_, index) => sources[Math.floor((index * sources.length) / CALLS)],
    );
    const inWorktree = [
      ...lookupTools({ files: worktreeFiles(worktree.folder, () => workspace.commit), codebase }, {}),
      ...writeTools({
        workspace,
        outline: (name, text) => codebase.outline(name, text),
        check() {},
        remarkOn() {},
      }),
    ];
    const inCommit = lookupTools({ files: commitFiles(root, base), codebase }, {});
    const read = ({ path }) => ({ path });
    const search = ({ word }) => ({ query: word });
    const kinds = [
      ['`read`, worktree', inWorktree, 'read', read],
      ['`search`, worktree', inWorktree, 'search', search],
      [
        '`edit`',
        inWorktree,
        'edit',
        ({ path, line }) => ({ path, old: line, new: `${line} `.replace('def ', 'def new_'), all: true }),
      ],
      ['`read`, before approval', inCommit, 'read', read],
      ['`search`, before approval', inCommit, 'search', search],
    ];
    const rows = [['Call', 'Median CPU time, ms']];
    for (const [label, tools, name, inputOf] of kinds) {
      const times = [];
      for (const source of sample) {
        const before = cpuMilliseconds();
        const call = { name, input: JSON.stringify(inputOf(source)) };
        const result = await callTool(tools, call, { tokens: 6000, signal: new AbortController().signal });
        times.push(cpuMilliseconds() - before);
        if (result.isError) throw new Error(result.text);
      }
      rows.push([label, String(times.sort((a, b) => a - b)[CALLS >> 1])]);
    }
    return rows;
  } finally {
    await codebase.close();
    await worktree.remove();
  }
}

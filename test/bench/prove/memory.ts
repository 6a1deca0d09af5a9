import { readdirSync, readFileSync } from 'node:fs';

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const proc = (file: string) => orNothing(() => readFileSync(`/proc/${file}`, 'utf8')) ?? '';

const childrenOf = (pid: string) =>
  (orNothing(() => readdirSync(`/proc/${pid}/task`)) ?? []).flatMap((thread) =>
    proc(`${pid}/task/${thread}/children`).split(' ').filter(Boolean),
  );

/** What a process and its descendants hold now, without the project's commands. Zero outside Linux. */
export function ownMegabytes(pid: string, parentCommand?: string): number {
  const command = proc(`${pid}/cmdline`);
  // Until it has started its own program, a child shows its parent's memory.
  if (command === parentCommand) return 0;
  const held = Number(/VmRSS:\s*(\d+)/.exec(proc(`${pid}/status`))?.[1] ?? 0) / 1024;
  const children = command.includes('check-supervisor') ? [] : childrenOf(pid);
  return children.reduce((sum, child) => sum + ownMegabytes(child, command), held);
}

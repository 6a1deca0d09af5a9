import { mkdtemp, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { environment } from '../../checks/process/environment';
import type { Agent } from '../../domain/agent';
import { badInput } from '../../domain/problem';
import { startChild } from '../../platform/child';
import type { AgentProcess, Client, Ending, Order } from './process';

/** The agent's program. It is never looked for in the worktree, where a repository could supply its own. */
export async function programOf({ name, command }: Agent): Promise<string> {
  const isRelative = !path.isAbsolute(command) && /[\\/]/.test(command);
  const program = isRelative ? null : await which(command, { nothrow: true });
  if (program && path.isAbsolute(program)) return program;
  throw badInput(
    `The program of the agent "${name}", ${command}, was not found. Install it, or give its full path in the "agents" setting.`,
    { action: 'chooseModel' },
  );
}

/** Our environment less its secrets, but for those that the user passes to this agent by name. */
function environmentOf({ passEnv }: Agent): Record<string, string> {
  const passed = passEnv.flatMap((name) =>
    process.env[name] === undefined ? [] : [[name, process.env[name]] as const],
  );
  return { ...environment([]), ...Object.fromEntries(passed) };
}

/** Runs an agent on one prompt, and ends all that it started. Throws the reason if `signal` aborts. */
export async function runAgent(
  agent: Agent,
  order: Pick<Order, 'folder' | 'prompt' | 'tools'>,
  client: Client,
  signal: AbortSignal,
): Promise<Ending> {
  const command = await programOf(agent);
  // Only this user can enter the folder, and so reach the tools.
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'fixwright-'));
  const socket =
    process.platform === 'win32' ? path.join('\\\\?\\pipe', scratch) : path.join(scratch, 'tools');
  const child = startChild<AgentProcess>('agent-process.js', client, {
    title: `The agent "${agent.name}"`,
    cleansUp: true,
  });
  const stop = () => void child.remote.stop().catch(() => undefined);
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    const ending = await child.remote.run({
      ...order,
      command,
      args: agent.args,
      env: environmentOf(agent),
      socket,
    });
    signal.throwIfAborted();
    return ending;
  } finally {
    signal.removeEventListener('abort', stop);
    await child.stop();
    await rm(scratch, { recursive: true, force: true });
  }
}

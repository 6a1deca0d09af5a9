import { mkdtemp, realpath, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Agent } from '../../domain/chain/agent';
import { startChild } from '../../platform/child';
import type { AgentProcess, AgentClient, AgentExit, AgentLaunch } from './process';
import { programOf } from './program';
import { inSandbox, type AgentSandbox } from './sandbox';

/** Runs an agent on one prompt, and ends all that it started. Throws the reason if `signal` aborts. */
export async function runAgent(
  agent: Agent,
  given: Omit<AgentLaunch, 'command' | 'args' | 'socket'>,
  {
    client,
    sandbox,
    signal,
  }: { client: AgentClient; sandbox: AgentSandbox | undefined; signal: AbortSignal },
): Promise<AgentExit> {
  const command = await programOf(agent);
  // Only this user can enter the folder, and so reach the tools.
  const scratch = await realpath(await mkdtemp(path.join(os.tmpdir(), 'fixwright-')));
  const socket =
    process.platform === 'win32' ? path.join('\\\\?\\pipe', scratch) : path.join(scratch, 'tools');
  const child = startChild<AgentProcess>('agent-process.js', client, {
    title: `The agent "${agent.name}"`,
    cleansUp: true,
  });
  const stop = () => void child.remote.stop().catch(() => undefined);
  signal.addEventListener('abort', stop);
  try {
    const plain = { ...given, command, args: agent.args, socket };
    const launch = sandbox ? await inSandbox(plain, agent, sandbox) : plain;
    signal.throwIfAborted();
    const ending = await child.remote.run(launch);
    signal.throwIfAborted();
    return ending;
  } finally {
    signal.removeEventListener('abort', stop);
    await child.stop();
    await rm(scratch, { recursive: true, force: true });
  }
}

import path from 'node:path';
import type { Agent } from '../../domain/chain/agent';
import { badInput } from '../../domain/problem';
import { READY_MADE_AGENTS } from '../../domain/chain/ready-made-agents';
import { findProgram } from '../../platform/find-program';

/** It is never looked for in the worktree, where a repository could supply its own. */
async function find(command: string): Promise<string | undefined> {
  const isRelative = !path.isAbsolute(command) && /[\\/]/.test(command);
  return isRelative ? undefined : findProgram(command);
}

export const isInstalled = async ({ command }: Agent) => (await find(command)) !== undefined;

async function whyMissing({ name, command }: Agent): Promise<string> {
  const known = READY_MADE_AGENTS.find((one) => one.command === command);
  if (!known)
    return `The command of the agent "${name}" was not found: ${command}. Install it, or give its full path in the "agents" setting.`;
  const install = `Run "npm install -g ${known.package}"`;
  return known.adapts && (await find(known.adapts))
    ? `${known.title} is installed, but its adapter for the Agent Client Protocol, ${command}, is not. ${install}.`
    : `${known.title} was not found: ${command} is not on the PATH. ${install}, and sign in to ${known.title}.`;
}

export async function programOf(agent: Agent): Promise<string> {
  const program = await find(agent.command);
  if (!program) throw badInput(await whyMissing(agent), { action: 'chooseModel' });
  return program;
}

import { realpath } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { containsSecret } from '../../checks/sandbox/access';
import { projectAccess } from '../../checks/sandbox/project-access';
import type { FoundSandbox, Sandbox } from '../../checks/sandbox/sandbox';
import { REGISTRY_SETTINGS } from '../../checks/sandbox/toolchains';
import { SCRATCH } from '../../checks/worktree/commands';
import type { Agent } from '../../domain/chain/agent';
import type { AgentLaunch } from './process';

export interface AgentSandbox {
  sandbox: Sandbox;
  checkout: string;
  stateFolder: string;
}

export const sandboxOf = ({ folders }: Agent, found: FoundSandbox): FoundSandbox =>
  found.sandbox && !folders
    ? {
        missing:
          'To run it in a sandbox, list the folders where it stores its sign-in as "folders" in the "agents" setting.',
      }
    : found;

/** Nothing, if it starts with a variable that is not set. */
function expand(folder: string): string[] {
  const [, start, rest = ''] = /^(~|\$\w+)(.*)$/.exec(folder) ?? [];
  if (!start) return [folder];
  const top = start === '~' ? os.homedir() : process.env[start.slice(1)];
  return top ? [path.join(top, rest)] : [];
}

const real = (file: string) => realpath(file).catch(() => file);

/** A program or script with what it loads: the packages installed with it, or else its own folder. */
async function installationOf(file: string): Promise<string[]> {
  const target = await real(file);
  return [target, /^.*?\/node_modules(?=\/)/.exec(target)?.[0] ?? path.dirname(target)];
}

/** The same launch, run inside the sandbox. The agent keeps the network, its own folders and access to the tools. */
export async function inSandbox(
  launch: AgentLaunch,
  agent: Agent,
  { sandbox, checkout, stateFolder }: AgentSandbox,
): Promise<AgentLaunch> {
  const { folder, socket, env } = launch;
  const project = await projectAccess({ checkout, worktree: folder, stateFolder });
  // Only real paths are opened, and version managers put links on the PATH.
  const programs = (await Promise.all((env.PATH ?? '').split(path.delimiter).map(real))).join(path.delimiter);
  const program = path.join(await real(path.dirname(launch.command)), path.basename(launch.command));
  const scripts = launch.args.filter((word) => path.isAbsolute(word) && /\.([cm]?js|py)$/.test(word));
  const installed = await Promise.all([program, ...scripts].map(installationOf));
  // The network would open these, as it does for an install that the user has approved.
  const registries = REGISTRY_SETTINGS.map((name) => path.join(os.homedir(), name));
  const isSecret = await Promise.all(registries.map(containsSecret));

  const [command = '', ...args] = await sandbox.wrap([program, ...launch.args], {
    folder,
    writable: [...project.writable, path.dirname(socket), ...(agent.folders ?? []).flatMap(expand)],
    readable: [...project.readable, path.join(folder, SCRATCH), path.dirname(program), ...installed.flat()],
    secrets: [...project.secrets, ...project.envFiles, ...registries.filter((_file, at) => isSecret[at])],
    programs,
    network: true,
    socket,
  });
  return { ...launch, command, args, env: { ...env, PATH: programs } };
}

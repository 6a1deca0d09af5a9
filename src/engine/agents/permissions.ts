import path from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Agent } from '../../domain/agent';
import { cleanPath } from '../../domain/paths';
import { resolvePath } from '../../edits/files';

export interface Rules {
  folder: string;
  agent: Pick<Agent, 'name' | 'allow'>;
  /** The names of the tools that Fixwright offers it. */
  tools: string[];
  mayWrite(path: string): boolean;
  isAllowed(command: string): boolean;
}

const Command = z.object({ command: z.string() });

function pathsOf({ locations, content }: ToolCallUpdate, folder: string): string[] {
  const named = [...(locations ?? []), ...(content ?? []).filter((part) => part.type === 'diff')];
  return named.map((one) => path.relative(folder, path.resolve(folder, one.path)));
}

async function objectionToWrite(paths: string[], rules: Rules): Promise<string | undefined> {
  if (paths.length === 0) return 'it named no file';
  for (const name of paths) {
    const reached = await resolvePath(rules.folder, name).catch(() => undefined);
    if (!reached) return 'that is outside the worktree';
    if (!rules.mayWrite(reached.path)) return `this step may not write to ${reached.path}`;
  }
  return undefined;
}

/** Why a request for permission is refused; undefined if it is granted. Nobody is asked, so no agent hangs. */
export async function objectionTo(call: ToolCallUpdate, rules: Rules): Promise<string | undefined> {
  const paths = pathsOf(call, rules.folder);
  const unlessAllowed = (kind: Agent['allow'][number]) =>
    rules.agent.allow.includes(kind) ? undefined : `the "agents" setting does not allow it to ${kind}`;
  switch (call.kind ?? 'other') {
    case 'think':
      return undefined;
    case 'read':
    case 'search':
      return paths.every((name) => name === '' || cleanPath(name))
        ? undefined
        : 'that is outside the worktree';
    case 'edit':
    case 'delete':
    case 'move':
      return objectionToWrite(paths, rules);
    case 'execute': {
      const command = Command.safeParse(call.rawInput).data?.command;
      return command !== undefined && rules.isAllowed(command) ? undefined : unlessAllowed('execute');
    }
    case 'fetch':
      return unlessAllowed('fetch');
    case 'switch_mode':
      return 'a step keeps its mode';
    case 'other': {
      // Each agent has its own way to put the server's name beside the tool's.
      const named = call.name ?? call.title ?? '';
      return rules.tools.some((tool) => named.includes(tool))
        ? undefined
        : 'Fixwright does not know that tool';
    }
  }
}

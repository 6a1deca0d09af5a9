import path from 'node:path';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { Agent } from '../../domain/chain/agent';
import { cleanPath } from '../../domain/paths';
import { resolvePath } from '../../edits/files';
import { isProjectCommand } from './project-commands';

export interface PermissionRules {
  folder: string;
  agent: Pick<Agent, 'name' | 'allow'>;
  /** The names of the tools that Fixwright offers it. */
  tools: string[];
  mayWrite(path: string): boolean;
  isAllowed: (command: string) => boolean;
  mayRunAnything: boolean;
}

const Command = z.object({ command: z.string(), cwd: z.string().optional(), workdir: z.string().optional() });
/** Codex asks for an MCP tool as for a command. */
const OurTool = z.object({ server: z.literal('fixwright'), tool: z.string() });

async function mayExecute({ rawInput, title }: ToolCallUpdate, rules: PermissionRules): Promise<boolean> {
  if (rules.mayRunAnything || rules.tools.includes(OurTool.safeParse(rawInput).data?.tool ?? '')) return true;
  // Gemini CLI sends no input, and has the command as the title. Where there is input, the title is only a label.
  const { data } = Command.safeParse(rawInput ?? { command: title });
  if (!data) return false;
  return isProjectCommand(
    { command: data.command, cwd: data.cwd ?? data.workdir },
    rules.folder,
    rules.isAllowed,
  );
}

function pathsOf({ locations, content }: ToolCallUpdate, folder: string): string[] {
  const named = [...(locations ?? []), ...(content ?? []).filter((part) => part.type === 'diff')];
  return named.map((one) => path.relative(folder, path.resolve(folder, one.path)));
}

async function reasonToDenyWrite(paths: string[], rules: PermissionRules): Promise<string | undefined> {
  if (paths.length === 0) return 'it named no file';
  for (const name of paths) {
    const reached = await resolvePath(rules.folder, name).catch(() => undefined);
    if (!reached) return 'that is outside the worktree';
    if (!rules.mayWrite(reached.path)) return `this step may not write to ${reached.path}`;
  }
  return undefined;
}

/** Why a request for permission is refused; undefined if it is granted. Nobody is asked, so no agent hangs. */
export async function reasonToDeny(
  call: ToolCallUpdate,
  rules: PermissionRules,
): Promise<string | undefined> {
  const paths = pathsOf(call, rules.folder);
  const ifOutside = paths.every((name) => name === '' || cleanPath(name))
    ? undefined
    : 'that is outside the worktree';
  const unlessAllowed = (kind: Agent['allow'][number]) =>
    rules.agent.allow.includes(kind) ? undefined : `the "agents" setting does not allow it to ${kind}`;
  switch (call.kind ?? 'other') {
    case 'think':
      return undefined;
    case 'read':
    case 'search':
      return ifOutside;
    case 'edit':
    case 'delete':
    case 'move':
      return reasonToDenyWrite(paths, rules);
    case 'execute':
      return (await mayExecute(call, rules)) ? undefined : unlessAllowed('execute');
    case 'fetch':
      return unlessAllowed('fetch');
    case 'switch_mode':
      return 'a step keeps its mode';
    case 'other': {
      // Each agent has its own way to put the server's name beside the tool's.
      const named = call.name ?? call.title ?? '';
      if (rules.tools.some((tool) => named.includes(tool))) return undefined;
      return ifOutside ?? 'Fixwright does not know that tool';
    }
  }
}

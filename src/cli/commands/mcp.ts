import { createHash } from 'node:crypto';
import {
  acceptedContent,
  CLIENT_CAPABILITIES_META_KEY,
  fromJsonSchema,
  inputRequired,
  McpServer,
  type CallToolResult,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { version } from '../../../package.json';
import { AGENT_TOOLS, callAgentTool } from '../../app/agent-tools';
import type { Project } from '../../app/project';
import { failure } from '../../domain/problem';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import type { Result } from '../result';

/** Clients give up on a call that has been silent for a minute. */
const HEARTBEAT_MILLISECONDS = 10_000;

const Permission = z.object({
  allow: z
    .enum(['always', 'once', 'no'])
    .meta({ title: 'Allow them', description: 'always: in this repository from now on' }),
});
const Capabilities = z.object({ elicitation: z.object({}) });

interface Serving {
  project: Project;
  yes: boolean;
  closed: AbortSignal;
}

/** An answer applies only to the commands that the user saw. */
const keyOf = (commands: string[]) =>
  createHash('sha256').update(commands.join('\n')).digest('hex').slice(0, 16);

function reporterFor({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  let [progress, latest] = [0, 'Starting'];
  const report = (message = latest) => {
    latest = message;
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
  const heartbeat = setInterval(report, HEARTBEAT_MILLISECONDS);
  return { report, stop: () => clearInterval(heartbeat) };
}

async function answer(
  { project, yes, closed }: Serving,
  { name, input, canAsk }: { name: string; input: unknown; canAsk: boolean },
  context: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const { signal, inputResponses } = context.mcpReq;
  const { report, stop } = reporterFor(context);
  let toAsk: string[] = [];
  const call = {
    project,
    signal: AbortSignal.any([signal, closed]),
    onActivity: report,
    askPermission(commands: string[]) {
      if (canAsk && !yes && !inputResponses?.[keyOf(commands)]) toAsk = commands;
      const answered = acceptedContent(inputResponses, keyOf(commands), Permission)?.allow;
      return Promise.resolve(yes ? 'once' : (answered ?? 'no'));
    },
    howToAllow: (base: string) =>
      canAsk
        ? 'The user was asked, and declined.'
        : `Ask the user to run "fixwright prove --base ${base}" in a terminal and allow them from now on, or to add --yes to this server’s arguments.`,
  };
  const { text, isError } = await callAgentTool(call, name, input).finally(stop);
  if (toAsk.length === 0) return { content: [{ type: 'text', text }], isError };
  const message = ['Proving the change runs these commands:', ...toAsk].join('\n');
  return inputRequired({
    inputRequests: { [keyOf(toAsk)]: inputRequired.elicit({ message, requestedSchema: Permission }) },
  });
}

function makeServer(serving: Serving, calls: Set<Promise<unknown>>): McpServer {
  const server = new McpServer({ name: 'fixwright', version });
  for (const { name, description, schema } of AGENT_TOOLS) {
    const config = {
      description,
      inputSchema: fromJsonSchema(schema),
      annotations: { readOnlyHint: name !== 'prove' },
    };
    server.registerTool(name, config, (input, context) => {
      // Newer clients say what they can do with each request, and older ones once.
      const declared = z.record(z.string(), z.unknown()).safeParse(context.mcpReq.envelope).data;
      // eslint-disable-next-line @typescript-eslint/no-deprecated
      const capabilities = declared?.[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities();
      const call = answer(
        serving,
        { name, input, canAsk: Capabilities.safeParse(capabilities).success },
        context,
      );
      calls.add(call);
      return call.finally(() => calls.delete(call));
    });
  }
  return server;
}

/** Serves until the client disconnects. Standard output is the protocol's, so the result prints nothing. */
export const mcp = (options: CommonOptions & { yes?: boolean }): Promise<Result> =>
  withProject(options, async (project) => {
    const closing = new AbortController();
    const calls = new Set<Promise<unknown>>();
    const serving = { project, yes: options.yes ?? false, closed: closing.signal };
    const handle = serveStdio(() => makeServer(serving, calls));
    await new Promise((resolve) => {
      process.stdin.once('end', resolve).once('close', resolve);
      process.once('SIGINT', resolve).once('SIGTERM', resolve);
    });
    closing.abort(failure('The server was stopped.'));
    await Promise.allSettled(calls);
    await handle.close();
    return { json: {}, text: '' };
  });

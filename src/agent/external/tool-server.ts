import { once } from 'node:events';
import { createServer } from 'node:net';
import type { McpServerStdio } from '@agentclientprotocol/sdk';
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../package.json';
import type { ToolResult } from '../../domain/conversation';
import type { ToolDescription } from '../../models/chat';
import { bundlePath } from '../../platform/folders';

/** Serves `tools` over MCP at a local socket, and returns how an agent starts a server that leads there. */
export async function serveTools(
  address: string,
  tools: ToolDescription[],
  call: (name: string, input: unknown) => Promise<ToolResult>,
): Promise<McpServerStdio> {
  const makeServer = () => {
    const server = new McpServer({ name: 'fixwright', version });
    for (const { name, description, schema } of tools) {
      // Claude Code would otherwise hide them until its model searches for a tool.
      const _meta = { 'anthropic/alwaysLoad': true };
      server.registerTool(
        name,
        { description, inputSchema: fromJsonSchema(schema), _meta },
        async (input) => {
          const { text, isError } = await call(name, input);
          return { content: [{ type: 'text', text }], isError };
        },
      );
    }
    return server;
  };
  const listener = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    serveStdio(makeServer, { transport: new StdioServerTransport(socket, socket) });
  });
  await once(listener.listen(address), 'listening');
  return {
    name: 'fixwright',
    command: process.execPath,
    args: [bundlePath('agent-tools.js'), address],
    env: [{ name: 'ELECTRON_RUN_AS_NODE', value: '1' }],
  };
}

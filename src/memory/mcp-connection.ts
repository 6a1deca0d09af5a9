import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import PQueue from 'p-queue';
import { version } from '../../package.json';
import type { MemoryServer } from '../domain/memory';
import { failure, problemOf } from '../domain/problem';
import { redact } from '../domain/redact';

/** A command such as npx may have to fetch the server first. */
const START_MILLISECONDS = 60_000;
const CALL_MILLISECONDS = 15_000;
const KEPT_OUTPUT = 300;

/** A memory server's process. It starts on first need, and again after it has died. */
export class McpConnection {
  private client: Client | undefined;
  private isClosed = false;
  private lastOutput = '';
  /** The reference server rewrites its whole file at each call, so two at once would lose a write. */
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(
    private readonly server: MemoryServer,
    private readonly home: string,
  ) {}

  /** The text of the tool's answer. */
  call(name: string, input: Record<string, unknown>): Promise<string> {
    return this.queue.add(async () => {
      try {
        const client = this.client ?? (await this.start());
        const { content, isError } = await client.callTool(
          { name, arguments: input },
          { timeout: CALL_MILLISECONDS },
        );
        const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
        if (isError) throw new Error(text.slice(0, KEPT_OUTPUT));
        return text;
      } catch (error) {
        const said = this.client || !this.lastOutput.trim() ? '' : ` It said: ${this.lastOutput.trim()}\n`;
        const cause = `The memory server "${this.server.command}" failed: ${problemOf(error).message}.${said}`;
        throw failure(redact(`${cause} Check the setting memory.server.`));
      }
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.client?.close();
  }

  private async start(): Promise<Client> {
    const { command, args, env } = this.server;
    await mkdir(this.home, { recursive: true });
    if (this.isClosed) throw new Error('it has been stopped');
    const transport = new StdioClientTransport({
      command,
      args,
      // Without it the reference server keeps its data inside its own package, where an update loses it.
      env: { MEMORY_FILE_PATH: path.join(this.home, 'memory.jsonl'), ...env },
      // In the repository, the command could resolve to a program that the repository brought.
      cwd: this.home,
      stderr: 'pipe',
    });
    this.lastOutput = '';
    transport.stderr?.on('data', (chunk: Buffer) => {
      this.lastOutput = (this.lastOutput + chunk.toString()).slice(-KEPT_OUTPUT);
    });
    const client = (this.client = new Client({ name: 'fixwright', version }));
    const forget = () => {
      if (this.client === client) this.client = undefined;
    };
    client.onclose = forget;
    try {
      await client.connect(transport, { timeout: START_MILLISECONDS });
      return client;
    } catch (error) {
      forget();
      await transport.close();
      throw error;
    }
  }
}

// A process of its own, so that the protocols load only when needed and an agent ends even if its host is killed.
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { execa } from 'execa';
import { version } from '../../../package.json';
import { ProcessTree } from '../../checks/process/process-tree';
import type { Image, ToolResult } from '../../domain/conversation';
import { problemOf } from '../../domain/problem';
import type { ToolDescription } from '../../models/chat';
import { serveParent } from '../../platform/child';
import { modeFor, type ModeNeeds } from './modes';
import { serveTools } from './tool-server';

export interface AgentLaunch extends ModeNeeds {
  command: string;
  args: string[];
  folder: string;
  env: Record<string, string>;
  prompt: string;
  images: Image[];
  tools: ToolDescription[];
  /** Where the tools are served. */
  socket: string;
}

export type AgentExit = { stopReason: acp.StopReason } | { error: string; output: string };

/** What the agent's process asks of the engine. */
export interface AgentClient {
  update(update: acp.SessionUpdate): void;
  notice(text: string): void;
  permit(call: acp.ToolCallUpdate): Promise<boolean>;
  callTool(name: string, input: unknown): Promise<ToolResult>;
}

export type AgentProcess = typeof agentProcess;

const KEPT_ERROR_OUTPUT = 4000;
const SCAN_MILLISECONDS = 1000;
const LAST_WORDS_MILLISECONDS = 500;

let processes: ProcessTree | undefined;

/** Permission is granted for one call at a time, so that the next one is asked about too. */
async function answer({
  toolCall,
  options,
}: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
  const ofKind = (kind: acp.PermissionOptionKind) => options.find((option) => option.kind === kind);
  const allowed = (await engine.permit(toolCall)) ? ofKind('allow_once') : undefined;
  const option = allowed ?? ofKind('reject_once') ?? ofKind('reject_always');
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}

async function converse(stream: acp.Stream, launch: AgentLaunch): Promise<acp.StopReason> {
  const { folder, prompt, tools, socket } = launch;
  // What an agent says while its session is set up is not part of its answer.
  let isPrompted = false;
  const mcpServers = tools.length > 0 ? [await serveTools(socket, tools, engine.callTool)] : [];
  return acp
    .client({ name: 'fixwright' })
    .onNotification(acp.methods.client.session.update, ({ params }) =>
      isPrompted ? engine.update.asEvent(params.update) : undefined,
    )
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => answer(params))
    .connectWith(stream, async (agent) => {
      const { protocolVersion, agentCapabilities } = await agent.request(acp.methods.agent.initialize, {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientInfo: { name: 'fixwright', version },
      });
      if (protocolVersion !== acp.PROTOCOL_VERSION)
        throw new Error(`It uses version ${protocolVersion} of the protocol, not ${acp.PROTOCOL_VERSION}`);
      const session = await agent.request(acp.methods.agent.session.new, { cwd: folder, mcpServers });
      const { sessionId } = session;
      const { mode, configId } = modeFor(session, launch) ?? {};
      if (mode && configId)
        await agent.request(acp.methods.agent.session.setConfigOption, { sessionId, configId, value: mode });
      else if (mode) await agent.request(acp.methods.agent.session.setMode, { sessionId, modeId: mode });

      const images = agentCapabilities?.promptCapabilities?.image ? launch.images : [];
      if (images.length < launch.images.length) await engine.notice('This agent cannot read images.');
      await sleep(0);
      isPrompted = true;
      const blocks: acp.ContentBlock[] = [{ type: 'text', text: prompt }];
      for (const { mediaType, data } of images) blocks.push({ type: 'image', mimeType: mediaType, data });
      const { stopReason } = await agent.request(acp.methods.agent.session.prompt, {
        sessionId,
        prompt: blocks,
      });
      // Updates that arrived with the answer are still being handed on.
      await sleep(0);
      return stopReason;
    });
}

const agentProcess = {
  stop: () => processes?.signal('SIGKILL'),

  /** Gives the agent one prompt. When this returns, the agent and all that it started have ended. */
  async run(launch: AgentLaunch): Promise<AgentExit> {
    const child = execa(launch.command, launch.args, {
      cwd: launch.folder,
      env: launch.env,
      extendEnv: false,
      buffer: false,
      reject: false,
      detached: process.platform !== 'win32',
    });
    if (child.pid === undefined)
      return { error: 'It could not start', output: (await child).shortMessage ?? '' };
    const members = (processes = new ProcessTree(child));
    const watch = setInterval(() => members.scan(), SCAN_MILLISECONDS);
    let output = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_ERROR_OUTPUT);
    });
    // Something that it started may hold the pipes open after it has gone.
    const exited = once(child, 'exit').then(async () => {
      await sleep(LAST_WORDS_MILLISECONDS);
      throw new Error('It ended');
    });
    const stream = acp.ndJsonStream(
      Writable.toWeb(child.stdin),
      Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>,
    );
    try {
      return { stopReason: await Promise.race([converse(stream, launch), exited]) };
    } catch (error) {
      if (error instanceof acp.RequestError) return { error: error.message, output };
      await Promise.race([exited.catch(() => undefined), sleep(LAST_WORDS_MILLISECONDS)]);
      const { exitCode } = child;
      return {
        error: exitCode === null ? problemOf(error).message : `It ended with code ${exitCode}`,
        output,
      };
    } finally {
      clearInterval(watch);
      agentProcess.stop();
    }
  },
};

process.once('disconnect', agentProcess.stop);
for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, agentProcess.stop);
const engine = serveParent<AgentClient>(agentProcess);

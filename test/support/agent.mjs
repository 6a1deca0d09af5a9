// An external agent for tests. It plays the next turn of the script in the folder that it is given, and logs there.
import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const folder = process.argv[2];
const logFile = path.join(folder, 'log.jsonl');
const log = (entry) => appendFileSync(logFile, `${JSON.stringify(entry)}\n`);
const turns = JSON.parse(readFileSync(path.join(folder, 'script.json'), 'utf8'));
const played = readFileSync(logFile, 'utf8').match(/^\{"prompt"/gm)?.length ?? 0;
const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  optionId: kind,
  name: kind,
  kind,
}));
const MODES = {
  currentModeId: 'auto',
  availableModes: ['auto', 'default', 'read-only'].map((id) => ({ id, name: id })),
};
let session;
let mode;

async function withTools(work) {
  const { Client } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  const { command, args, env } = session.mcpServers[0];
  const tools = new Client({ name: 'test-agent', version: '1' });
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  await tools.connect(new StdioClientTransport({ command, args, env: variables }));
  await work(tools);
}

async function play({ params, client }) {
  const { sessionId } = params;
  const update = (change) => client.notify(acp.methods.client.session.update, { sessionId, update: change });
  const moves = {
    say: (text) => void update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
    write(files) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(path.dirname(name), { recursive: true });
        writeFileSync(name, text);
      }
    },
    update,
    run: (command) => log({ ran: command, status: spawnSync(command, { shell: true }).status }),
    async ask(call) {
      const toolCallId = call.title;
      await update({ sessionUpdate: 'tool_call', toolCallId, ...call });
      const request = { sessionId, toolCall: { toolCallId }, options: OPTIONS };
      const { outcome } = await client.request(acp.methods.client.session.requestPermission, request);
      log({ asked: call.title, answer: outcome.optionId });
    },
    call: (calls) =>
      withTools(async (tools) => {
        log({ offered: (await tools.listTools()).tools.map(({ name }) => name) });
        for (const [name, input] of calls) log({ result: await tools.callTool({ name, arguments: input }) });
      }),
    spend: (amount) =>
      update({ sessionUpdate: 'usage_update', used: 1234, size: 9999, cost: { amount, currency: 'USD' } }),
    hang() {
      const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], {
        detached: true,
        stdio: 'ignore',
      });
      log({ pids: [process.pid, child.pid] });
      return new Promise(() => {});
    },
    crash(text) {
      process.stderr.write(text);
      process.exit(3);
    },
    stop() {},
  };

  log({
    prompt: params.prompt[0].text,
    images: params.prompt.slice(1),
    mode,
    cwd: session.cwd,
    env: process.env,
  });
  const turn = turns[Math.min(played, turns.length - 1)];
  for (const move of turn) for (const [name, value] of Object.entries(move)) await moves[name](value);
  return { stopReason: turn.find((move) => move.stop)?.stop ?? 'end_turn' };
}

acp
  .agent({ name: 'test-agent' })
  .onRequest(acp.methods.agent.initialize, () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: { promptCapabilities: { image: true } },
  }))
  .onRequest(
    acp.methods.agent.session.new,
    ({ params }) => ((session = params), { sessionId: 'one', modes: MODES }),
  )
  .onRequest(acp.methods.agent.session.setMode, ({ params }) => ((mode = params.modeId), {}))
  .onRequest(acp.methods.agent.session.prompt, play)
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

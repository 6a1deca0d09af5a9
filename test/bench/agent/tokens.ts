import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { estimateTokens } from '../../../src/models/budget';
import { startModelServer, type StandInRequest } from '../../support/model-server';
import { nameOf, type script } from '../../support/script';
import type { Replacement } from './real-fix';

const MODEL = 'claude-sonnet-5-6';
const SHORTEST_CACHED = 1024;

export interface Counted {
  step: string;
  isFirst: boolean;
  tokens: number;
  /** An earlier request's whole prompt, which that request marked for caching. */
  cached: number;
}

function count(requests: StandInRequest[]): Counted[] {
  const marked: string[] = [];
  return requests.map((request) => {
    const { tools = [], system = [], messages, cache_control } = request.body;
    const text = [...tools, ...system, ...messages]
      .map((part) => JSON.stringify(part, (key, value) => (key === 'cache_control' ? undefined : value)))
      .join('\n')
      .replaceAll('\\n', '\n');
    const cached = estimateTokens(marked.findLast((prefix) => text.startsWith(prefix)) ?? '');
    if (cache_control || JSON.stringify(messages.at(-1)).includes('"cache_control"')) marked.push(text);
    const isFirst = messages.length === 1;
    return {
      step: nameOf(request),
      isFirst,
      tokens: estimateTokens(text),
      cached: cached >= SHORTEST_CACHED ? cached : 0,
    };
  });
}

/** A test command that fails where the test is and the fix is not, so that no project's tools need installing. */
async function checkFor(home: string, fix: Replacement[], test: Replacement[]): Promise<string> {
  const file = path.join(home, 'check.cjs');
  const holds = (list: Replacement[]) =>
    `${JSON.stringify(list)}.every((one) => require('fs').readFileSync(one.path, 'utf8').includes(one.new))`;
  const report = "console.log(`TAP version 13\\n1..2\\nok 1 - old\\n${fails ? 'not ok' : 'ok'} 2 - new`);";
  await writeFile(
    file,
    `const fails = ${holds(test)} && !${holds(fix)};\n${report}\nprocess.exitCode = Number(fails);\n`,
  );
  return `node "${file}"`;
}

/** Runs a whole job with a build of the command line, on Anthropic's wire, and counts what it sends. */
export async function runJob(
  { cli, home, root, issue }: { cli: string; home: string; root: string; issue: string },
  { reply, fix, test }: { reply: ReturnType<typeof script>; fix: Replacement[]; test: Replacement[] },
): Promise<{ job: string; requests: Counted[] }> {
  const server = await startModelServer({ models: { [MODEL]: { window: 1e6 } }, reply });
  try {
    await mkdir(home, { recursive: true });
    const servers = [{ name: 'anthropic', kind: 'anthropic', url: server.url }];
    const settings = {
      model: `anthropic:${MODEL}`,
      embedder: 'none',
      servers,
      caps: { dollars: 100 },
      examples: false,
    };
    await writeFile(path.join(home, 'config.json'), JSON.stringify(settings));
    await writeFile(path.join(home, 'issue.md'), issue);
    const options = [
      '--issue',
      path.join(home, 'issue.md'),
      '--test-command',
      await checkFor(home, fix, test),
      '--yes',
      '--json',
    ];
    const env = { FIXWRIGHT_HOME: home, ANTHROPIC_API_KEY: 'stand-in' };
    const { stdout, stderr } = await execa(process.execPath, [cli, 'fix', ...options], {
      cwd: root,
      env,
      reject: false,
    });
    const { job, status, diff } = JSON.parse(stdout);
    if (status !== 'ready' || !fix.every((one) => diff.includes(one.path)))
      throw new Error(`The job did not make the fix:\n${stderr}`);
    return { job, requests: count(server.requests) };
  } finally {
    await server.close();
  }
}

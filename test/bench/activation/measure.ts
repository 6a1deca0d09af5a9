// npm run bench:activation -- --repo DIR [--runs N]
// Opens a large repository in a real editor, with no index yet, and measures the extension host.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { startEditor, type Editor } from '../../e2e/editor';
import install from '../../e2e/package';

const { values } = parseArgs({
  options: { repo: { type: 'string' }, runs: { type: 'string', default: '3' } },
});
if (!values.repo) throw new Error('Name a large git repository with --repo DIR.');

const scratch = mkdtempSync(path.join(os.tmpdir(), 'fixwright-bench-'));
process.env.FIXWRIGHT_TEST_SCRATCH = scratch;

/** When the first log line that holds `text` was written. */
const timeOf = (log: string, text: string) =>
  new Date(
    log
      .split('\n')
      .find((line) => line.includes(text))
      .slice(0, 23),
  ).getTime();

/** The editor's own figure: loading the entry bundle and calling `activate`. */
async function activationMilliseconds(editor: Editor) {
  await editor.palette('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .extension').filter({ hasText: 'Fixwright' });
  return Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]);
}

async function measure() {
  const STALLS_FILE = path.join(scratch, 'stalls.jsonl');
  writeFileSync(STALLS_FILE, '');
  const editor = await startEditor({
    folders: [path.resolve(values.repo)],
    extensions: [path.join(import.meta.dirname, 'probe')],
    env: { STALLS_FILE, FIXWRIGHT_HOME: path.join(scratch, 'home') },
  });
  try {
    await editor.statusBar.getByText('ready').waitFor({ timeout: 600_000 });
    const idleFrom = Date.now();
    const log = editor.log();
    const [activated, opened] = [
      timeOf(editor.log(/exthost\.log$/), 'fixwright.fixwright'),
      timeOf(log, 'Opened'),
    ];
    // As long again with nothing to do shows how late the loop is on this machine anyway.
    await editor.page.waitForTimeout(idleFrom - opened);
    const stalls = readFileSync(STALLS_FILE, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const longest = (from: number, to: number) => {
      const within = stalls.filter(({ end }) => end >= from && end < to);
      const most = (key: string) => Math.max(0, ...within.map((stall) => stall[key]));
      return `${most('clock')} (${most('cpu')})`;
    };
    return {
      'activation, ms': await activationMilliseconds(editor),
      'longest stall: loading, ms': longest(activated, opened),
      'indexing, ms': longest(opened, idleFrom),
      'idle, ms': longest(idleFrom, Infinity),
      files: /Ready, with ([\d,]+)/.exec(editor.log())[1],
      'indexed in, s': Math.round((idleFrom - opened) / 100) / 10,
    };
  } finally {
    await editor.close();
  }
}

const uninstall = install();
try {
  const runs = [];
  while (runs.length < Number(values.runs)) runs.push(await measure());
  console.table(runs);
  console.log("In brackets: the host's own CPU time in a stall, without what it lost to other processes.");
  console.log('Targets: activation under 100 ms; no stall over 50 ms while indexing.');
} finally {
  uninstall?.();
  rmSync(scratch, { recursive: true, force: true });
}

// npm run bench:activation -- --repo DIR [--runs N] [--issues N] [--profile FILE]
// Opens a repository in a real editor, with no index yet, imports issues, and measures the extension host.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { startEditor, type Editor } from '../../e2e/editor';
import install from '../../e2e/package';
import { writeIssueFiles } from './issue-files';
import { attribute, type ProbeReport } from './stalls';

const { values } = parseArgs({
  options: {
    repo: { type: 'string' },
    runs: { type: 'string', default: '3' },
    profile: { type: 'string' },
    issues: { type: 'string', default: '20000' },
  },
});
if (!values.repo) throw new Error('Name a large git repository with --repo DIR.');

const scratch = mkdtempSync(path.join(os.tmpdir(), 'fixwright-bench-'));
process.env.FIXWRIGHT_TEST_SCRATCH = scratch;
const issueFiles = writeIssueFiles(scratch, Number(values.issues));
const LONG_WAIT = { timeout: 400_000 };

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

async function importIssues(editor: Editor, file: string) {
  await editor.palette('Fixwright: Import Issues');
  // The dialog writes its first folder into the field once it has listed it.
  await editor.page.locator('.quick-input-list').getByText('..', { exact: true }).waitFor();
  await editor.input.fill(path.dirname(file) + path.sep);
  await editor.pick(path.basename(file));
  await editor.input.waitFor({ state: 'hidden' });
  await editor.notification(`Issues of ${path.basename(file)}`).waitFor(LONG_WAIT);
  // The list is drawn again afterwards.
  await editor.page.waitForTimeout(2000);
}

async function measure(run: number) {
  const report = path.join(scratch, `report-${run}.json`);
  const editor = await startEditor({
    folders: [path.resolve(values.repo)],
    extensions: [path.join(import.meta.dirname, 'probe')],
    env: { PROBE_REPORT: report, FIXWRIGHT_HOME: path.join(scratch, `home-${run}`) },
  });
  try {
    await editor.statusBar.getByText('ready').waitFor(LONG_WAIT);
    const activated = timeOf(editor.log(/exthost\.log$/), 'fixwright.fixwright');
    const opened = timeOf(editor.log(), 'Opened');
    const ends: Record<string, number> = { 'start-up': opened + 1000, indexing: Date.now() };
    for (const [kind, file] of Object.entries(issueFiles)) {
      await importIssues(editor, file);
      ends[`importing ${kind}`] = Date.now();
    }
    writeFileSync(`${report}.wanted`, '');
    while (!existsSync(report)) await editor.page.waitForTimeout(500);
    const probed: ProbeReport = JSON.parse(readFileSync(report, 'utf8'));
    // Chrome's and the editor's profile viewers ignore the further key.
    if (values.profile)
      writeFileSync(values.profile, JSON.stringify({ ...probed.profile, stalls: probed.stalls }));
    if (probed.since > activated) throw new Error('The probe started after Fixwright. Run it again.');

    const stalls = attribute(probed);
    const phases = Object.entries(ends).map(([phase, end], index) => {
      const start = Object.values(ends)[index - 1] ?? activated;
      const within = stalls.filter(({ at }) => at >= start && at < end);
      const [longest] = within.toSorted((a, b) => b.ours - a.ours);
      return {
        phase,
        seconds: Math.max(0, Math.round((end - start) / 1000)),
        'longest stall, ms': Math.round(Math.max(0, ...within.map(({ cpu }) => cpu))),
        'Fixwright’s longest, ms': Math.round(longest?.ours ?? 0),
        'spent in': longest?.busiest ?? '',
      };
    });
    console.log(`Run ${run}: activation took ${await activationMilliseconds(editor)} ms.`);
    console.table(phases);
  } finally {
    await editor.close();
  }
}

const uninstall = install();
try {
  for (let run = 1; run <= Number(values.runs); run++) await measure(run);
  console.log('Stalls are the host’s own CPU time, without what it lost to other processes.');
  console.log('Targets: activation under 100 ms; no stall of Fixwright’s over 50 ms.');
} finally {
  uninstall?.();
  rmSync(scratch, { recursive: true, force: true });
}

// Measures the index on copies of a Python repository; docs/benchmarks.md has the method.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import esbuild from 'esbuild';
import { build, nodeOptions } from '../../../esbuild.mjs';
import * as meter from './meter.mjs';

const PARTS = ['build', 'live', 'scale', 'vectors'];
const COPIES = 10;
const SAMPLES = 15;
const BRANCH_FILES = 50;
const VECTOR_FILES = 1000;

const options = new Command('npm run bench:index --')
  .requiredOption('--repo <dir>', 'a git repository of Python code; it is only read')
  .addOption(new Option('--only <parts...>', 'which parts to run').choices(PARTS).default(PARTS))
  .option('--rounds <count>', 'how often the bare parse and the build take turns', Number, 2)
  .option('--before <dir>', 'the dist folder of another build, whose searches take turns with this one')
  .parse()
  .opts();

const here = path.dirname(fileURLToPath(import.meta.url));
const dist = path.join(nodeOptions.absWorkingDir, 'dist');
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'fixwright-bench-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
process.on('SIGINT', () => process.exit(130));

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...args], {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
const files = git(options.repo, 'ls-files', '-z')
  .split('\0')
  .filter((name) => fs.lstatSync(path.join(options.repo, name), { throwIfNoEntry: false })?.isFile());
const python = files.filter((name) => name.endsWith('.py'));
const evenly = (items, count) =>
  Array.from(
    { length: Math.min(count, items.length) },
    (_, at) => items[Math.floor(at * Math.max(1, items.length / count))],
  );

function copyRepository(name, names, folders = ['.']) {
  const root = path.join(scratch, name);
  for (const target of folders) {
    for (const file of names) {
      fs.mkdirSync(path.dirname(path.join(root, target, file)), { recursive: true });
      fs.copyFileSync(path.join(options.repo, file), path.join(root, target, file));
    }
  }
  git(root, 'init', '-q', '-b', 'main');
  return root;
}

const indexCommand = (root, home) =>
  meter.measureCommand([path.join(dist, 'cli.js'), 'index', '--repo', root, '--embedder', 'none', '--json'], {
    FIXWRIGHT_HOME: path.join(scratch, home),
  });

const duration = (seconds) => (seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(1)} s`);
const ratio = (run, base) => `${(run.wall / base.wall).toFixed(2)} (CPU ${(run.cpu / base.cpu).toFixed(2)})`;
const row = (what, run, against = '', target = '') =>
  console.log(`| ${what} | ${duration(run.wall)} | ${duration(run.cpu)} | ${against} | ${target} |`);

async function measureBuild(root) {
  const [parses, builds, reopens] = [[], [], []];
  for (let round = 0; round < options.rounds; round++) {
    parses.push(await meter.measureCommand([path.join(here, 'bare-parse.mjs'), root]));
    builds.push(await indexCommand(root, `home-${round}`));
    for (let again = 0; again < 2; again++) reopens.push(await indexCommand(root, `home-${round}`));
  }
  const [bare, whole, reopen] = [parses, builds, reopens].map(meter.typical);
  const [{ result, megabytes }] = builds;
  row(`Bare parse, ${parses[0].result.files} Python files`, bare);
  const size = `${result.files} files, ${result.chunks} chunks, ${megabytes.toFixed(0)} MB`;
  row(`\`index\`: ${size}`, whole, `${ratio(whole, bare)} × bare parse`, '1.2');
  row('`index` again, nothing changed', reopen, `${ratio(reopen, bare)} × bare parse`, '0.15');
  return whole;
}

async function measureLive(root, host, otherHost) {
  const open = ({ Codebase }, name) =>
    new Codebase({
      root,
      indexFolder: path.join(scratch, name),
      folders: () => [],
      embedder: async () => undefined,
    });
  const codebase = open(host, 'live');
  const append = (name, text) => fs.appendFileSync(path.join(root, name), text);
  row(
    "Longest stall of the host's event loop",
    await meter.measureStall(() => codebase.update()),
    '',
    '50 ms',
  );

  // Forty lines from the middle of a file have about as many terms as a long issue.
  const issues = evenly(python, 4 * SAMPLES)
    .map((name) => fs.readFileSync(path.join(root, name), 'utf8').split('\n'))
    .filter((lines) => lines.length > 80)
    .map((lines) =>
      lines
        .slice(lines.length / 2, lines.length / 2 + 40)
        .join('\n')
        .trim()
        .slice(0, 4000),
    );
  const other = otherHost && open(otherHost, 'live-before');
  await other?.update();
  const [searches, othersSearches] = [[], []];
  for (const text of issues) {
    searches.push(await meter.measureCall(() => codebase.search({ text })));
    if (other) othersSearches.push(await meter.measureCall(() => other.search({ text })));
  }
  await other?.close();
  row('First search, which loads the index', searches[0]);
  const warm = meter.typical(searches.slice(1));
  const against = other && `${ratio(warm, meter.typical(othersSearches.slice(1)))} × the other build`;
  row(`Warm search, median of ${searches.length - 1}`, warm, against, '70 ms');

  const saves = [];
  for (const [at, name] of evenly(python, SAMPLES).entries()) {
    const word = `zebra${String.fromCharCode(97 + at)}quagga`;
    append(name, `\n\ndef ${word}():\n    pass\n`);
    const save = await meter.measureCall(() => {
      codebase.changed([name]);
      return codebase.search({ text: `\`${word}()\` fails` });
    });
    if (!save.result.files.some((found) => found.path === name))
      throw new Error(`The saved ${name} was not found.`);
    saves.push(save);
  }
  row(`From a save to a search that finds it, median of ${saves.length}`, meter.typical(saves), '', '200 ms');

  git(root, 'commit', '-qam', 'Save files');
  git(root, 'switch', '-qc', 'other');
  for (const name of evenly(python, BRANCH_FILES)) append(name, '\n# Changed.\n');
  git(root, 'commit', '-qam', 'Change files');
  await codebase.update();
  git(root, 'switch', '-q', 'main');
  const start = performance.now();
  await codebase.update();
  const wall = (performance.now() - start) / 1000;
  console.log(`| Switch to a branch that differs in ${BRANCH_FILES} files | ${duration(wall)} | | | |`);
  await codebase.close();
}

async function measureScale(whole) {
  const folders = Array.from({ length: COPIES }, (_, copy) => `copy${copy}`);
  const run = await indexCommand(copyRepository('large', files, folders), 'home-large');
  const what = `\`index\` on ${COPIES} copies: ${run.result.files} files, ${run.megabytes.toFixed(0)} MB`;
  row(what, run, `${ratio(run, whole)} × one copy`, `${COPIES}; 1,500 MB`);
}

async function measureVectors({ Codebase, Models, Settings, sharedHome }) {
  const models = new Models({
    home: sharedHome,
    settings: () => Settings.parse({}),
    secret: async () => undefined,
  });
  if (await models.offer('embedder'))
    await models.install('embedder', { signal: new AbortController().signal, onProgress() {} });
  const root = copyRepository('sample', evenly(files, VECTOR_FILES));
  const indexFolder = path.join(scratch, 'vectors');
  const codebase = new Codebase({
    root,
    indexFolder,
    folders: () => [],
    embedder: () => models.embedderSpec('embedded'),
  });
  const [cpu, start] = [meter.endedChildrenCpu(), performance.now()];
  const report = await codebase.update();
  await codebase.vectorsReady();
  const wall = (performance.now() - start) / 1000;
  if (codebase.status.notice) throw new Error(codebase.status.notice);
  const megabytes = meter.childrenMegabytes();
  await Promise.all([codebase.close(), models.close()]);
  const what = `Words and vectors: ${report.files} files, ${megabytes.toFixed(0)} MB`;
  row(what, { wall, cpu: meter.endedChildrenCpu() - cpu }, '', '120 s');
}

/** A host that starts its child processes from `bundles`. */
async function hostFor(bundles, name) {
  const outfile = path.join(scratch, name);
  await esbuild.build({
    ...nodeOptions,
    entryPoints: [path.join(here, 'host.ts')],
    outfile,
    define: { ...nodeOptions.define, BUNDLE_FOLDER: JSON.stringify(bundles) },
  });
  return createRequire(import.meta.url)(outfile);
}

await build();
const host = await hostFor(dist, 'host.cjs');
const otherHost = options.before && (await hostFor(path.resolve(options.before), 'host-before.cjs'));
// The bundler's own process must count neither towards memory nor towards CPU time.
await esbuild.stop();
await setTimeout(500);
const root = copyRepository('one', files);
git(root, 'add', '-A');
git(root, 'commit', '-qm', 'Add files');

const wanted = (part) => options.only.includes(part);
console.log(
  `${os.availableParallelism()} cores, ${os.cpus()[0].model}, Node ${process.versions.node}, load ${os.loadavg()[0].toFixed(1)}\n`,
);
console.log('| Measure | Wall | CPU | Ratio | At most |\n| --- | --- | --- | --- | --- |');
const whole = wanted('build')
  ? await measureBuild(root)
  : wanted('scale') && (await indexCommand(root, 'home'));
if (wanted('live')) await measureLive(root, host, otherHost);
if (wanted('scale')) await measureScale(whole);
if (wanted('vectors')) await measureVectors(host);

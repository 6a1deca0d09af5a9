import { mkdirSync, readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { findRepository } from '../../../src/git/repository';
import { Store } from '../../../src/store/store';
import { Checkout, readCases } from '../locate/cases';
import { markdownTable } from '../table';
import { realFix, replacementsIn } from './real-fix';
import { runJob, type Counted } from './tokens';
import { timeTools } from './tools';

const sum = (requests: Counted[], of: (request: Counted) => number) =>
  requests.reduce((total, one) => total + of(one), 0);
const paid = (requests: Counted[]) => sum(requests, ({ tokens, cached }) => tokens - cached);
const longestFirst = (requests: Counted[]) =>
  Math.max(...requests.filter(({ isFirst }) => isFirst).map(({ tokens }) => tokens));

async function storedBytes(home: string, root: string, job: string): Promise<number> {
  const store = new Store(
    path.join(home, 'repositories', (await findRepository(root)).sharedKey, 'store.sqlite'),
  );
  const coding = store.attempts.list(job).filter(({ cursor }) => cursor.stage === 'code');
  const bytes = JSON.stringify(coding.map(({ id }) => store.calls.list(id))).length;
  store.close();
  return bytes;
}

export async function main(project: string): Promise<void> {
  const options = new Command('npm run bench:agent --')
    .requiredOption('--cases <file>', 'issues, as for bench:locate')
    .requiredOption('--trials <file>', 'the cases to take: id, tests_commit and test_files')
    .requiredOption('--repos <folder>', 'git directories, as OWNER+NAME/repo')
    .option('--before <file>', 'the command line of another build, to compare with')
    .option('--measures <names...>', 'tokens, loop or tools', ['tokens', 'loop', 'tools'])
    .option(
      '--work <folder>',
      'where checkouts and indexes are kept',
      path.join(os.tmpdir(), 'fixwright-bench-agent'),
    )
    .parse()
    .opts();
  const cases = await readCases(options.cases);
  const trials = readFileSync(options.trials, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const builds = {
    ...(options.before && { before: path.resolve(options.before) }),
    now: path.join(project, 'dist', 'cli.js'),
  };

  async function open(trial) {
    const one = cases.find(({ id }) => id === trial.id);
    const checkout = await Checkout.open(options.repos, one.repo, options.work);
    const { root } = checkout;
    await checkout.moveTo(one.base_commit);
    // Without this folder, a job would spend minutes installing what no test here uses.
    mkdirSync(path.join(root, 'node_modules'), { recursive: true });
    const fix = await replacementsIn(root, one.base_commit, trial.tests_commit, one.files);
    const test = await replacementsIn(root, one.base_commit, trial.tests_commit, trial.test_files);
    const run = (build: string, turns = 0) =>
      runJob(
        { cli: builds[build], home: path.join(options.work, build), root, issue: one.issue },
        { reply: realFix(one, fix, test, turns), fix, test },
      );
    return { checkout, run };
  }

  if (options.measures.includes('tokens')) {
    const rows = [
      [
        'Case',
        ...Object.keys(builds).flatMap((build) => [`Tokens, ${build}`, `Longest first prompt, ${build}`]),
      ],
    ];
    const all = { before: [], now: [] };
    for (const trial of trials) {
      const { run } = await open(trial);
      const row = [trial.id];
      for (const build of Object.keys(builds)) {
        const { requests } = await run(build);
        all[build].push(...requests);
        row.push(String(paid(requests)), String(longestFirst(requests)));
      }
      console.error(row.join(' '));
      rows.push(row);
    }
    rows.push([
      'All',
      ...Object.keys(builds).flatMap((build) => [paid(all[build]), longestFirst(all[build])].map(String)),
    ]);
    console.log(markdownTable(rows));
    if (options.before) console.log(`Ratio: ${(paid(all.now) / paid(all.before)).toFixed(2)}`);
  }
  if (options.measures.includes('loop')) {
    const { checkout, run } = await open(trials[0]);
    const rows = [['Turns', 'Cached prefix', 'Stored bytes']];
    for (const turns of [10, 20, 40]) {
      const { job, requests } = await run('now', turns - 2);
      const coding = requests.filter(({ step }) => step === 'code');
      const share = sum(coding, ({ cached }) => cached) / sum(coding, ({ tokens }) => tokens);
      rows.push(
        [
          coding.length,
          `${Math.round(100 * share)}%`,
          await storedBytes(path.join(options.work, 'now'), checkout.root, job),
        ].map(String),
      );
    }
    console.log(markdownTable(rows));
  }
  if (options.measures.includes('tools')) {
    const { checkout } = await open(trials.at(-1));
    const { key } = await findRepository(checkout.root);
    console.log(
      markdownTable(
        await timeTools(checkout.root, path.join(options.work, 'now', 'indexes', key), options.work),
      ),
    );
  }
}

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { version } from '../../package.json';
import { modelsForJob } from '../app/jobs/start';
import { CONFIG_FILE, readConfig, type Config } from '../checks/config';
import { withLock } from '../platform/lock';
import { Settings } from '../domain/settings';
import { readFiles } from '../git/trees';
import { renameWhenFree } from '../platform/rename';
import type { Case } from './case';
import { CaseResult, totalsOf, type Skipped } from './result';
import { runCase, type CaseContext } from './run-case';
import { checkSource, removeFolder } from './scratch';

export interface TrialRequest extends CaseContext {
  cases: Case[];
  /** Replaces these keys of each case's own `.fixwright.json`. */
  checks: Config;
  /** Runs the cases again that already have a result. */
  fresh: boolean;
  onResult: (result: CaseResult | Skipped) => void;
}

const digestOf = (value: unknown) =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 8);

async function withChecks(trialCase: Case, checks: Config): Promise<Case> {
  if (Object.keys(checks).length === 0) return trialCase;
  const { source, base, add } = trialCase;
  const added = add[CONFIG_FILE];
  const own =
    added && 'text' in added
      ? added.text
      : (await readFiles(source, base, [CONFIG_FILE])).get(CONFIG_FILE)?.toString();
  const text = `${JSON.stringify({ ...readConfig(own ?? '{}'), ...checks }, null, 2)}\n`;
  return { ...trialCase, add: { ...add, [CONFIG_FILE]: { text } } };
}

/** A result is named for all that its case contains, so an edited case is run again. */
async function resultOf(
  trialCase: Case,
  folder: string,
  request: TrialRequest,
): Promise<CaseResult | Skipped> {
  const stem = path.join(folder, `${trialCase.id}-${digestOf(trialCase)}`);
  if (!request.fresh && existsSync(`${stem}.json`))
    return CaseResult.parse(JSON.parse(await readFile(`${stem}.json`, 'utf8')));
  // The known fix is on the web, and may be in memory.
  const { research, memory } = Settings.parse({});
  const settings = () => ({ ...request.host.settings(), research, memory });
  const host = { ...request.host, settings, home: path.join(folder, 'scratch') };
  const result = await runCase(trialCase, `${stem}.md`, { ...request, host });
  if ('resolved' in result) {
    await writeFile(`${stem}.partial`, JSON.stringify(result));
    await renameWhenFree(`${stem}.partial`, `${stem}.json`);
  }
  return result;
}

/** Runs the cases that have no result yet with these models, chain and settings, and reports on all. */
export async function runTrial(request: TrialRequest) {
  const { host, signal } = request;
  for (const trialCase of request.cases) await checkSource(trialCase);
  const models = await modelsForJob({ host }, request.model);
  const folder = path.join(host.home, 'trials', digestOf([version, models, request.chain, host.settings()]));
  await mkdir(folder, { recursive: true });

  const results: CaseResult[] = [];
  const skipped: Skipped[] = [];
  const waiting = setTimeout(request.onActivity, 500, 'Trial', 'Waiting for another trial with these models');
  await withLock(path.join(folder, 'lock'), signal, async () => {
    clearTimeout(waiting);
    try {
      for (const trialCase of request.cases) {
        signal.throwIfAborted();
        const result = await resultOf(await withChecks(trialCase, request.checks), folder, request);
        if ('resolved' in result) results.push(result);
        else skipped.push(result);
        request.onResult(result);
      }
    } finally {
      await removeFolder(path.join(folder, 'scratch'));
    }
  });
  return { models, folder, ...totalsOf(results), results, skipped };
}
export type TrialReport = Awaited<ReturnType<typeof runTrial>>;

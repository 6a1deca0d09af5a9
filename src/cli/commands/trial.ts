import path from 'node:path';
import { findChain } from '../../app/chains/chains';
import type { ModelName } from '../../domain/model';
import { badInput, failure } from '../../domain/problem';
import { findRepository } from '../../git/repository';
import type { Case } from '../../trial/case';
import { casesInFile } from '../../trial/case-file';
import { casesInHistory } from '../../trial/commits';
import type { CaseResult, Skipped } from '../../trial/result';
import { runTrial, type TrialReport } from '../../trial/trial';
import { prepareEmbedder } from '../downloads';
import { gateOf } from '../gates';
import { withHost, type CommonOptions } from '../host';
import { prepareModels } from '../job-models';
import { confirm } from '../prompts';
import { EXIT, type Result } from '../result';
import { canPrompt, lines, progress, say } from '../terminal';

interface Options extends CommonOptions {
  commits?: number;
  cases?: string;
  issues?: string;
  repos?: string;
  only?: string[];
  setup?: string;
  testCommand?: string;
  timeLimit?: number;
  fresh?: boolean;
  chain?: string;
  model?: ModelName;
  yes?: boolean;
}

const USUAL_COMMITS = 10;
const WARNING = 'A trial runs each case’s set-up and tests, and code that the model writes, without asking.';

async function chooseCases({ cases, commits, only, ...options }: Options): Promise<Case[]> {
  if (cases === undefined && (options.issues ?? options.repos) !== undefined)
    throw badInput('--issues and --repos go with a file of cases. Name it with --cases.');
  const all =
    cases === undefined
      ? await casesInHistory(options.repo, commits ?? USUAL_COMMITS)
      : await casesInFile({ ...options, cases });
  const unknown = only?.filter((wanted) => !all.some(({ id }) => id === wanted)) ?? [];
  if (unknown.length > 0)
    throw badInput(`No case has the id ${unknown.join(', ')}. The first case’s is ${all[0]?.id ?? ''}.`);
  return all.filter(({ id }) => only?.includes(id) ?? true);
}

const duration = (milliseconds: number) =>
  milliseconds < 120_000
    ? `${Math.round(milliseconds / 1000)} s`
    : `${Math.round(milliseconds / 60_000)} min`;

function describeResult(result: CaseResult | Skipped): string {
  if (!('resolved' in result)) return `${result.id}: skipped. ${result.reason}`;
  const { id, resolved, proof, stage, reason, milliseconds } = result;
  if (resolved) return `${id}: resolved${proof === 'proven' ? ' and proven' : ''}, ${duration(milliseconds)}`;
  const verdict = proof === 'proven' ? 'called proven but wrong' : `failed at ${stage ?? ''}`;
  return `${id}: ${verdict}, ${duration(milliseconds)}. ${reason}`;
}

function describeReport(report: TrialReport): string {
  const { cases, edits, usage, skipped } = report;
  const share = edits.replies > 0 ? ` (${Math.floor((100 * edits.wellFormed) / edits.replies)}%)` : '';
  const failures = Object.entries(report.failures).map(([stage, count]) => `${stage} ${count}`);
  const rows = {
    Model: [...new Set(Object.values(report.models))].join(', '),
    Resolved: `${report.resolved} of ${cases}${skipped.length > 0 ? `; ${skipped.length} more skipped` : ''}`,
    'Called proven but wrong': `${report.provenButWrong} of ${report.proven}`,
    'Well-formed edits': `${edits.wellFormed} of ${edits.replies}${share}`,
    'Failures by stage': failures.join(', ') || 'none',
    Tokens: `${usage.inputTokens} in, ${usage.outputTokens} out`,
    Cost: `$${usage.dollars.toFixed(2)}`,
    Time: duration(report.milliseconds),
    Transcripts: report.folder,
  };
  return lines(Object.entries(rows).map(([label, value]) => label.padEnd(25) + value));
}

export async function trial(options: Options): Promise<Result> {
  const { setup, testCommand, timeLimit, yes = false } = options;
  if ([setup, testCommand].some((command) => command?.trim() === ''))
    throw badInput('A command is empty. Give one, such as "npm test", or leave the option out.');
  const cases = await chooseCases(options);
  if (!yes && !(canPrompt() && (await confirm(`${WARNING} Continue?`))))
    throw badInput(`${WARNING} Allow that with --yes.`);

  return withHost(options, async (host) => {
    // A file of cases needs no repository here.
    const repository = await findRepository(path.resolve(options.repo)).catch(() => ({ root: options.repo }));
    const chain = await findChain({ host, repository }, options.chain);
    const model = await prepareModels(host, chain, options);
    await prepareEmbedder(host, { named: options.embedder !== undefined, yes });

    const stopping = new AbortController();
    const stop = () =>
      stopping.abort(failure('The trial was stopped. To continue, run the same command again.'));
    process.once('SIGINT', stop).once('SIGTERM', stop);
    let done = 0;
    const report = await runTrial({
      host,
      chain,
      model,
      cases,
      checks: {
        ...(setup && { setUp: setup }),
        ...(testCommand && { test: testCommand }),
        ...(timeLimit && { timeLimitSeconds: timeLimit }),
      },
      fresh: options.fresh ?? false,
      signal: stopping.signal,
      unattended: (job) => gateOf(job)?.unattended,
      onActivity: progress,
      onResult: (result) => say(`[${++done}/${cases.length}] ${describeResult(result)}`),
    }).finally(() => process.off('SIGINT', stop).off('SIGTERM', stop));
    return {
      json: report,
      text: describeReport(report),
      exitCode: report.cases > 0 ? EXIT.done : EXIT.failed,
    };
  });
}

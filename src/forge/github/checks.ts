import { z } from 'zod';
import { Check } from '../../domain/delivery';
import type { ForgeRepository } from '../../domain/forge';
import type { CheckWithLog } from '../client';
import { unless, withoutLog } from '../errors';
import { inPath, type GitHubApi, type ApiRoute } from './api';

const MAX_ANNOTATIONS = 10;

const Text = z.string().nullable();
const CheckRun = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: Text,
  html_url: Check.shape.url,
  app: z.object({ slug: z.string().optional() }).nullable(),
  output: z.object({ title: Text, summary: Text, text: Text }),
});
const Annotation = z.object({ path: z.string(), start_line: z.int(), annotation_level: Text, message: Text });
const Status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: Text,
  target_url: Check.shape.url,
});

const STATES: Record<string, Check['state']> = {
  success: 'passed',
  failure: 'failed',
  timed_out: 'failed',
  error: 'failed',
  pending: 'pending',
  action_required: 'pending',
};

/** After its last error, a log of Actions has only the cleaning up. */
function upToError(log: string): string {
  const at = log.lastIndexOf('##[error]');
  return at < 0 ? log : log.slice(0, at) + (log.slice(at).split('\n', 1)[0] ?? '');
}

export async function checksOn(
  api: GitHubApi,
  repository: ForgeRepository,
  ref: string,
): Promise<CheckWithLog[]> {
  const place = inPath(repository);
  // A token may be allowed to read pull requests but not checks.
  const list = <Item>(route: ApiRoute, parameters: object, schema: z.ZodType<Item[]>) =>
    api.list(route, { ...place, ...parameters }, schema).catch(unless([403, 404], []));
  const [runs, statuses] = await Promise.all([
    list(
      'GET /repos/{owner}/{repo}/commits/{ref}/check-runs',
      { ref },
      z.object({ check_runs: z.array(CheckRun) }).transform((page) => page.check_runs),
    ),
    list(
      'GET /repos/{owner}/{repo}/commits/{ref}/status',
      { ref },
      z.object({ statuses: z.array(Status) }).transform((page) => page.statuses),
    ),
  ]);

  async function detailsOf({ id, app, output }: z.infer<typeof CheckRun>) {
    const route = 'GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations';
    const places = (await list(route, { check_run_id: id }, z.array(Annotation)))
      .filter(({ annotation_level }) => annotation_level === 'failure')
      .slice(0, MAX_ANNOTATIONS)
      .map(({ path, start_line, message }) => `${path}:${start_line}: ${message ?? ''}`);
    const summary = [output.title, ...places, output.summary, output.text].filter(Boolean).join('\n');
    if (app?.slug !== 'github-actions') return { summary };
    const log = api.request(
      'GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs',
      { ...place, job_id: id },
      z.string(),
    );
    return { summary, log: await log.then(upToError, withoutLog) };
  }
  return [
    ...statuses.map(({ id, context, state, description, target_url }) => ({
      id: `status ${id}`,
      name: context,
      state: STATES[state] ?? 'skipped',
      url: target_url,
      details: () => Promise.resolve({ summary: description ?? '' }),
    })),
    ...runs.map((run) => ({
      id: `check ${run.id}`,
      name: run.name,
      state: STATES[run.conclusion ?? 'pending'] ?? 'skipped',
      url: run.html_url,
      details: () => detailsOf(run),
    })),
  ];
}

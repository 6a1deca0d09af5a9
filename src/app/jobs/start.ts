import { detectChecks } from '../../checks/detect';
import { agentsFor } from '../../domain/chain/agent';
import { agentOf, ownModelsOf, type Chain } from '../../domain/chain/chain';
import { IMAGE_LIMITS, type NamedImage } from '../../domain/image';
import { withComments, type Hint } from '../../domain/issues/issue';
import { modelsOf, type Job, type NewJob } from '../../domain/job/job';
import { Work } from '../../domain/job/work';
import { ChatRole, type ModelName } from '../../domain/model';
import { problemOf } from '../../domain/problem';
import type { StackPlace } from '../../domain/stack/stack';
import { firstState } from '../../engine/machine';
import { programOf } from '../../agent/external/program';
import { takeBase } from '../../git/base';
import { branchFor } from '../../git/branch';
import { forgetCommits } from '../../git/commits';
import { baseAt } from '../stacks/branches';
import { newId } from '../../store/columns';
import { findChain, validChain } from '../chains/chains';
import { checkImageCount, fetchScreenshots } from '../tracker/images';
import type { Host, Project } from '../project';

export interface JobRequest {
  issueId: string;
  hints?: Hint[];
  /** Beside those of the issue. */
  images?: NamedImage[];
  /** Serves every role, whatever the settings say. */
  model?: ModelName;
  pinned?: string[];
  dropped?: string[];
  testCommand?: string;
  /** A chain, or the name of a saved one. */
  chain?: Chain | string;
  /** Replaces the settings' cap. */
  dollars?: number;
  /** Runs in the transaction that stores the job, and stops that by throwing. */
  claim?(job: Job): unknown;
  /** For a job that does not start at the issue, but from the user's files as they are. */
  ownWay?: { chain: Chain; adapt(job: NewJob): Promise<NewJob> };
  inStack?: { place: StackPlace; base: string; models?: Job['models'] };
}

export async function modelsForJob(
  { host }: Pick<Project, 'host'>,
  model?: ModelName,
): Promise<Job['models']> {
  const { roles } = host.settings();
  const fallback = model ?? (await host.models.defaultModel());
  const entries = ChatRole.options.map((role) => [role, model ?? roles[role] ?? fallback]);
  return Object.fromEntries(entries) as Job['models'];
}

/** A job whose models this host cannot reach would wait in the queue for ever. Opening such a model says why. */
export async function checkReachable({ host }: Project, job: Pick<Job, 'models' | 'chain'>): Promise<void> {
  await Promise.all(agentsFor(job.chain, Object.values(job.models), host.settings().agents).map(programOf));
  for (const model of modelsOf(job)) if (!(await host.models.canReach(model))) await host.models.open(model);
}

/** For what will run later, perhaps elsewhere: its providers and agents must be defined, but need no key here. */
export async function checkDefined(host: Host, chain: Chain, model?: ModelName): Promise<void> {
  agentsFor(chain, model ? [model] : [], host.settings().agents);
  for (const name of [...ownModelsOf(chain), ...(model ? [model] : [])]) {
    if (agentOf(name) || (await host.models.canReach(name))) continue;
    await host.models.open(name).catch((error: unknown) => {
      if (problemOf(error).remedy?.action !== 'setKey') throw error;
    });
  }
}

async function makeJob(project: Project, id: string, request: JobRequest): Promise<NewJob> {
  const { store, repository, host } = project;
  const { issueId, inStack, testCommand, pinned, dropped } = request;
  const { caps, strength, base: usualBase } = host.settings();
  const baseKind = request.ownWay ? 'working-tree' : usualBase;
  const issue = withComments(store.issues.get(issueId));
  const chain =
    request.ownWay?.chain ??
    (typeof request.chain === 'object' ? validChain(request.chain) : await findChain(project, request.chain));
  const models = inStack?.models ?? (await modelsForJob(project, request.model));
  await checkReachable(project, { models, chain });

  const checkout = repository.root;
  const base = await (inStack ? baseAt(checkout, id, inStack.base) : takeBase(checkout, id, baseKind));
  // Found now, so that a mistake in the configuration is named before any model is paid.
  const runsTests = chain.steps.some(({ role }) => role === 'tester' || role === 'verify');
  const checks = runsTests ? await detectChecks(checkout, base.commit, { testCommand }) : undefined;
  return {
    id,
    issueId,
    issue,
    hints: request.hints ?? [],
    checkout,
    chain,
    models,
    caps: { ...caps, dollars: request.dollars ?? caps.dollars },
    testCommand,
    measuresStrength: strength,
    stack: inStack?.place,
    base,
    branch: await branchFor(checkout, issue.title, id),

    work: Work.parse({ head: base.commit, pinned, dropped, checks }),
    delivered: base.commit,
    decisions: {},
    revision: 0,
  };
}

/** Fixes the job's base and queues it. */
export async function startJob(project: Project, request: JobRequest): Promise<Job> {
  const { store, repository } = project;
  const id = newId(4);
  let job: Job;
  try {
    const { issueId, images = [] } = request;
    const attached = store.images.list(['issue', issueId]).length + images.length;
    checkImageCount(attached);
    const usual = await makeJob(project, id, request);
    const made = firstState((await request.ownWay?.adapt(usual)) ?? usual);
    const fetched = await fetchScreenshots(project, store.issues.get(issueId), IMAGE_LIMITS.count - attached);
    job = fetched.notices.length > 0 ? { ...made, imageNotices: fetched.notices } : made;
    store.transaction(() => {
      request.claim?.(job);
      store.jobs.add(job);
      store.images.copy(['issue', issueId], ['job', id]);
      for (const image of [...images, ...fetched.images]) store.images.attach(['job', id], image);
    });
  } catch (error) {
    await forgetCommits(repository.root, id);
    throw error;
  }
  project.engine.changed();
  return job;
}

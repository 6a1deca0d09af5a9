import os from 'node:os';
import { findSandbox } from '../../checks/sandbox/sandbox';
import { agentFor } from '../../domain/chain/agent';
import type { ModelName } from '../../domain/model';
import { programOf } from '../../agent/external/program';
import { git } from '../../git/run';
import type { Host } from '../project';
import { modelsForJob } from '../jobs/start';
import { finding, type Finding } from './finding';

/** The first git that previews a merge without touching the checkout. */
const LEAST_GIT = { major: 2, minor: 38 };
const LEAST_WINDOW = 8192;

const checkGit = () =>
  finding('git', async () => {
    const version = await git(os.tmpdir(), ['version']);
    const [major = 0, minor = 0] = /\d+\.\d+/.exec(version)?.[0].split('.').map(Number) ?? [];
    if (major > LEAST_GIT.major || (major === LEAST_GIT.major && minor >= LEAST_GIT.minor))
      return { status: 'ok', message: version };
    return {
      status: 'problem',
      message: `${version} is too old. Install git ${LEAST_GIT.major}.${LEAST_GIT.minor} or later.`,
    };
  });

const WITHOUT_SANDBOX =
  'Without a sandbox, tests run with your rights, and each command of a model’s needs your permission.';

const checkSandbox = (host: Host) =>
  finding(
    'sandbox',
    async () => {
      const found = await findSandbox(host.home, host.settings().sandbox);
      return found.sandbox
        ? { status: 'ok', message: `Tests and a model’s commands run in ${found.sandbox.name}.` }
        : { status: 'warning', message: `${found.missing} ${WITHOUT_SANDBOX}` };
    },
    'warning',
  );

const checkModel = (host: Host, name: ModelName, roles: string) =>
  finding('model', async () => {
    const agent = agentFor(name, host.settings().agents);
    if (agent)
      return {
        status: 'ok',
        message: `${name} serves ${roles}. Its program is ${await programOf(agent)}; its sign-in was not checked.`,
      };
    const { window, small } = (await host.models.open(name)).profile;
    const facts = `${name} serves ${roles}, with a window of ${window.toLocaleString('en')} tokens.`;
    const advice =
      window < LEAST_WINDOW
        ? 'Prompts need 8,192. Choose another model, or correct its window in the "profiles" setting.'
        : small && 'It suits only small fixes, and does not review. Choose a larger one for more.';
    if (!advice) return { status: 'ok', message: facts };
    return { status: 'warning', message: `${facts} ${advice}`, remedy: { action: 'chooseModel' } };
  });

async function checkModels(host: Host, model?: ModelName): Promise<Finding[]> {
  const assigned = Object.entries(await modelsForJob({ host }, model));
  const names = [...new Set(assigned.map(([, name]) => name))];
  const rolesOf = (name: ModelName) =>
    names.length === 1
      ? 'every role'
      : assigned.flatMap(([role, other]) => (other === name ? [role] : [])).join(', ');
  const findings = await Promise.all(names.map((name) => checkModel(host, name, rolesOf(name))));
  const isChosen = (model ?? host.settings().model) !== undefined;
  return findings.map((one) =>
    !isChosen && one.remedy?.action === 'installModel'
      ? { ...one, message: `No model is chosen yet. ${one.message}` }
      : one,
  );
}

/** What can be checked with no repository. Only the servers of the models in use are contacted. */
export async function checkMachine(host: Host, model?: ModelName): Promise<Finding[]> {
  const models = checkModels(host, model).catch(async (error: unknown) => [
    await finding('model', () => Promise.reject(error as Error)),
  ]);
  return [await checkGit(), ...(await models), await checkSandbox(host)];
}

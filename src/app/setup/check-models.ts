import { programOf } from '../../agent/external/program';
import { agentFor } from '../../domain/chain/agent';
import type { ModelName } from '../../domain/model';
import { failure } from '../../domain/problem';
import { listed } from '../../domain/text';
import { CHAT_PRIORITY, type ChatModel } from '../../models/chat';
import { modelsForJob } from '../jobs/start';
import type { Host } from '../project';
import { finding, type Finding } from './finding';
import { findModelChoices, needsModel } from './model-choices';

const LEAST_WINDOW = 8192;
/** A local server may first have to load the model. */
const REQUEST_MINUTES = 3;
const LISTED_CHOICES = 8;

/** A model can be listed and still not run: it may not fit in memory, or its account may have no credit. */
async function sendTestRequest(model: ChatModel, cancelled: AbortSignal | undefined): Promise<void> {
  const timeout = AbortSignal.timeout(REQUEST_MINUTES * 60_000);
  const signal = cancelled ? AbortSignal.any([cancelled, timeout]) : timeout;
  const messages = [{ role: 'user' as const, text: 'Reply with the word OK.' }];
  try {
    await model.complete({ messages, maxTokens: 16, effort: 'none' }, { signal, priority: CHAT_PRIORITY });
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw failure(
      `${model.name} did not answer a test request in ${REQUEST_MINUTES} minutes. Check its server, or choose a smaller model.`,
      { action: 'chooseModel' },
    );
  }
}

const checkModel = (host: Host, name: ModelName, roles: string, signal: AbortSignal | undefined) =>
  finding('model', async () => {
    const agent = agentFor(name, host.settings().agents);
    if (agent)
      return {
        status: 'ok',
        message: `${name} serves ${roles}. Its program is ${await programOf(agent)}; its sign-in was not checked. It can do whole jobs, but not chat.`,
      };
    const model = await host.models.open(name);
    await sendTestRequest(model, signal);
    const { window, small } = model.profile;
    const facts = `${name} serves ${roles}, with a window of ${window.toLocaleString('en')} tokens. It answered a test request.`;
    const advice =
      window < LEAST_WINDOW
        ? 'Prompts need 8,192. Choose another model, or correct its window in the "profiles" setting.'
        : small && 'It suits only small fixes, and does not review. Choose a larger one for more.';
    if (!advice) return { status: 'ok', message: facts };
    return { status: 'warning', message: `${facts} ${advice}`, remedy: { action: 'chooseModel' } };
  });

async function noModel(host: Host): Promise<Finding> {
  const found = (await findModelChoices(host)).filter(({ source }) => source !== 'download');
  const names = found.map(({ label, description }) => `${label.replace(/…$/, '')} (${description})`);
  const ways =
    names.length > 0
      ? `You have ${listed(names, LISTED_CHOICES)}. One can also be downloaded.`
      : 'None was found here, but one can be downloaded.';
  return {
    topic: 'model',
    status: 'problem',
    message: `No model is chosen yet. ${ways} Finding code and proving a change need none.`,
    remedy: { action: 'chooseModel' },
  };
}

async function checkEach(host: Host, model?: ModelName, signal?: AbortSignal): Promise<Finding[]> {
  if (!model && needsModel(host.settings()) && !(await host.models.hasDownloadedDefault()))
    return [await noModel(host)];
  const assigned = Object.entries(await modelsForJob({ host }, model));
  const names = [...new Set(assigned.map(([, name]) => name))];
  const rolesOf = (name: ModelName) =>
    names.length === 1
      ? 'every role'
      : assigned.flatMap(([role, other]) => (other === name ? [role] : [])).join(', ');
  return Promise.all(names.map((name) => checkModel(host, name, rolesOf(name), signal)));
}

/** Sends each model in use one short request, which holds nothing of the repository. `model` serves every role. */
export const checkModels = (host: Host, model?: ModelName, signal?: AbortSignal): Promise<Finding[]> =>
  checkEach(host, model, signal).catch(async (error: unknown) => [
    await finding('model', () => Promise.reject(error as Error)),
  ]);

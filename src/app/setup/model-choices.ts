import { isInstalled } from '../../agent/external/program';
import type { ListedModel, ModelChoice } from '../../domain/catalog';
import { withReadyMade, type Agent } from '../../domain/chain/agent';
import { AGENT_PROVIDER } from '../../domain/chain/chain';
import { READY_MADE_AGENTS } from '../../domain/chain/ready-made-agents';
import { ChatRole, splitModelName } from '../../domain/model';
import { badInput, ProblemError } from '../../domain/problem';
import type { Server, Settings } from '../../domain/settings';
import { parametersIn } from '../../models/profile';
import { hostOf, keyVariable, placeOf, serversOf, serverTitle } from '../../models/servers';
import type { Host } from '../project';

type ModelHost = Pick<Host, 'models' | 'settings'>;

/** One source with many models must not push the others out of sight. */
const MODELS_PER_SOURCE = 3;
const STAYS_HERE = 'Your code stays on this machine.';

const DOWNLOAD: ModelChoice = {
  source: 'download',
  id: 'embedded',
  label: 'Download a Model…',
  description: 'built in',
  detail: `You see its size and licence first. ${STAYS_HERE}`,
};

/** Whether a job would still lack a model for some role. */
export const needsModel = ({ model, roles }: Settings) =>
  !model && ChatRole.options.some((role) => !roles[role]);

async function editorChoices({ models }: ModelHost): Promise<ModelChoice[]> {
  const listing = await models.listing('editor', 'editor');
  return listing.models.slice(0, MODELS_PER_SOURCE).map(({ name, detail }) => ({
    source: 'editor',
    id: name,
    label: detail ?? splitModelName(name).name,
    description: 'in the editor',
    detail: `Your code is sent to its provider, ${splitModelName(name).name.replace(/\/.*/, '')}.`,
  }));
}

async function agentChoice(agent: Agent): Promise<ModelChoice[]> {
  const known = READY_MADE_AGENTS.find(({ command }) => command === agent.command);
  const choice = {
    source: 'agent' as const,
    id: `${AGENT_PROVIDER}:${agent.name}`,
    label: known?.title ?? agent.name,
    description: 'installed agent',
    detail: 'Your code is sent to the model that it is signed in to. It does the whole fix.',
  };
  if (await isInstalled(agent)) return [choice];
  if (!known?.adapts || !(await isInstalled({ ...agent, command: known.adapts }))) return [];
  const install = `npm install -g ${known.package}`;
  return [
    {
      ...choice,
      install,
      description: 'installed agent, needs its adapter',
      detail: `${choice.detail} Adapter: ${install}`,
    },
  ];
}

/** Those that are ready come before those that need their adapter. */
export async function agentChoices({ settings }: Pick<Host, 'settings'>): Promise<ModelChoice[]> {
  const found = (await Promise.all(withReadyMade(settings().agents).map(agentChoice))).flat();
  return found.toSorted((a, b) => Number('install' in a) - Number('install' in b));
}

const sizeOf = ({ name, detail }: ListedModel) => parametersIn(`${detail ?? ''} ${name}`) ?? 0;

const largestFirst = (models: ListedModel[]) =>
  models
    .filter(({ use, hosted }) => use === 'chat' && !hosted)
    .toSorted((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, MODELS_PER_SOURCE);

async function localChoices({ models }: ModelHost, server: Server): Promise<ModelChoice[]> {
  const listing = await models.listing(server.name, server.kind);
  // Any other server on this machine may be a gateway to a hosted model.
  const runsHere =
    placeOf(server) === 'this machine' && (server.kind === 'ollama' || server.name === 'lmstudio');
  return largestFirst(listing.models).map(({ name, detail }) => ({
    source: 'local',
    id: name,
    label: splitModelName(name).name,
    description: [`in ${serverTitle(server)}`, detail].filter(Boolean).join(', '),
    detail: runsHere ? STAYS_HERE : `Your code is sent to the server at ${hostOf(server)}.`,
  }));
}

async function downloadedChoices({ models }: ModelHost): Promise<ModelChoice[]> {
  const listing = await models.listing('embedded', 'embedded');
  return largestFirst(listing.models.filter(({ needsDownload }) => !needsDownload)).map(({ name }) => ({
    source: 'local',
    id: name,
    label: splitModelName(name).name,
    description: 'built in, downloaded',
    detail: STAYS_HERE,
  }));
}

/** The key itself is neither read into a choice nor sent anywhere. */
export function keyChoice(server: Server, isStored = false): ModelChoice[] {
  const variable = keyVariable(server.name);
  if (!isStored && !process.env[variable]?.trim()) return [];
  const title = serverTitle(server);
  const key = isStored ? 'your stored key' : `the key in ${variable}`;
  const detail = `Your code is sent to ${hostOf(server)}, which may bill this key. You choose the model next.`;
  return [{ source: 'key', id: server.name, label: `${title}…`, description: `with ${key}`, detail }];
}

/**
 * What the user already has, best first, and a download last.
 * Only servers on their own network are asked, and none with a key that they have not agreed to use.
 */
export async function findModelChoices(host: ModelHost): Promise<ModelChoice[]> {
  const ofServers = serversOf(host.settings()).map(async (server) => {
    const isPrivate = placeOf(server) !== 'hosted';
    // A key for Ollama is for its cloud, and says nothing about the server on this machine.
    if (isPrivate && server.kind === 'ollama') return localChoices(host, server);
    const withKey = keyChoice(
      server,
      !process.env[keyVariable(server.name)] && (await host.models.hasKey(server.name)),
    );
    return withKey.length === 0 && isPrivate ? localChoices(host, server) : withKey;
  });
  const found = await Promise.all([
    editorChoices(host),
    agentChoices(host),
    ...ofServers,
    downloadedChoices(host),
  ]);
  const keysLast = found.flat().toSorted((a, b) => Number(a.source === 'key') - Number(b.source === 'key'));
  return [...keysLast, DOWNLOAD];
}

/** The chat models of a server whose key the user has agreed to use. */
export async function modelsWithKey(
  { models, settings }: ModelHost,
  provider: string,
): Promise<ListedModel[]> {
  const kind = serversOf(settings()).find(({ name }) => name === provider)?.kind ?? 'openai';
  const listing = await models.listing(provider, kind);
  if (listing.problem) throw new ProblemError(listing.problem);
  const chat = listing.models.filter(({ use }) => use === 'chat');
  if (chat.length > 0) return chat;
  throw badInput(`"${provider}" lists no chat model. Name one as ${provider}:NAME.`, {
    action: 'chooseModel',
  });
}

import { withReadyMade } from '../../domain/chain/agent';
import { AGENT_PROVIDER } from '../../domain/chain/chain';
import type { ModelName } from '../../domain/model';
import { isInstalled } from '../../agent/external/program';
import type { Host } from '../project';

/** The external agents whose programs are installed, as a step names them. */
export async function listedAgents(host: Pick<Host, 'settings'>): Promise<ModelName[]> {
  const found = withReadyMade(host.settings().agents).map(async (agent) =>
    (await isInstalled(agent)) ? [`${AGENT_PROVIDER}:${agent.name}`] : [],
  );
  return (await Promise.all(found)).flat();
}

/** All that a step could name right now. */
export async function listedModels(host: Host): Promise<ModelName[]> {
  const [listings, agents] = await Promise.all([host.models.probe(), listedAgents(host)]);
  return [...listings.flatMap(({ models }) => models.map(({ name }) => name)), ...agents];
}

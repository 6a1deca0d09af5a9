import { AGENT_PROVIDER } from '../../domain/chain';
import type { ModelName } from '../../domain/model';
import { programOf } from '../../engine/agents/run-agent';
import type { Host } from '../project';

/** The external agents whose programs are installed, as a step names them. */
export async function listedAgents(host: Pick<Host, 'settings'>): Promise<ModelName[]> {
  const found = host.settings().agents.map((agent) =>
    programOf(agent).then(
      () => [`${AGENT_PROVIDER}:${agent.name}`],
      () => [],
    ),
  );
  return (await Promise.all(found)).flat();
}

/** All that a step could name right now. */
export async function listedModels(host: Host): Promise<ModelName[]> {
  const [listings, agents] = await Promise.all([host.models.probe(), listedAgents(host)]);
  return [...listings.flatMap(({ models }) => models.map(({ name }) => name)), ...agents];
}

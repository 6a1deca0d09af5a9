import type { Host } from '../app/project';
import { modelsForJob } from '../app/jobs/start';
import { ownModelsOf, type Chain } from '../domain/chain/chain';
import type { ModelName } from '../domain/model';
import { prepareModel } from './downloads';
import { chooseFirstModel } from './first-model';

/** Downloads what a job with this chain lacks. Returns the model to use for `model`, if one is named. */
export async function prepareModels(
  host: Host,
  chain: Chain,
  { model, yes = false }: { model?: ModelName; yes?: boolean },
): Promise<ModelName | undefined> {
  if (!model) await chooseFirstModel(host, yes);
  const ofRoles = model ? [] : Object.values(await modelsForJob({ host }));
  for (const name of new Set([...ownModelsOf(chain), ...ofRoles])) await prepareModel(host, name, yes);
  return model && prepareModel(host, model, yes);
}

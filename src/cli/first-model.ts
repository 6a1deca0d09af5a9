import type { Host } from '../app/project';
import { findModelChoices, modelsWithKey, needsModel } from '../app/setup/model-choices';
import type { ModelChoice } from '../domain/catalog';
import type { ModelName } from '../domain/model';
import { badInput } from '../domain/problem';
import { prepareModel } from './downloads';
import { saveModel, settingsFile } from './host';
import { canPrompt, say } from './terminal';

const describe = ({ label, description, detail }: ModelChoice) =>
  `${label.replace(/…$/, '')}, ${description}. ${detail}`;

/** How to name each choice but the download, a line each. */
function asOptions(choices: ModelChoice[]): string[] {
  return choices.flatMap(({ source, id, label, description, install }) => {
    if (source === 'download') return [];
    const model = source === 'key' ? `${id}:NAME` : id;
    const what = source === 'agent' ? label : description;
    return `  --model ${model}  (${what}${install ? `; first run: ${install}` : ''})`;
  });
}

async function modelOf(host: Host, { source, id, label, install }: ModelChoice): Promise<ModelName> {
  if (install) throw badInput(`${label} needs its adapter. Run "${install}", then try again.`);
  if (source === 'download') return prepareModel(host, await host.models.builtInDefault(), false);
  if (source !== 'key') return id;
  const { choose } = await import('./prompts');
  const models = await modelsWithKey(host, id);
  return choose(
    'Which model?',
    models.map(({ name }) => [name, name]),
  );
}

/**
 * On first use, asks which model to use and saves the answer. Where it may not ask, it only lists what there is:
 * the built-in default then applies, whose download needs `--yes`.
 */
export async function chooseFirstModel(host: Host, yes: boolean): Promise<void> {
  if (!needsModel(host.settings()) || (await host.models.hasDownloadedDefault())) return;
  const choices = await findModelChoices(host);
  if (yes || !canPrompt()) {
    const options = asOptions(choices);
    if (options.length > 0)
      say(['No model is chosen. Instead of a download, you can use:', ...options].join('\n'));
    return;
  }
  const { choose } = await import('./prompts');
  const choice = await choose(
    'Which model should Fixwright use?',
    choices.map((one) => [describe(one), one]),
  );
  const model = await modelOf(host, choice);
  await saveModel(host.home, model);
  say(`Saved ${model} as "model" in ${settingsFile(host.home)}.`);
}

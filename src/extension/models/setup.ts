import * as vscode from 'vscode';
import { modelsForJob } from '../../app/jobs/start';
import type { Project } from '../../app/project';
import { findModelChoices, needsModel } from '../../app/setup/model-choices';
import type { ModelChoice } from '../../domain/catalog';
import { ChatRole, splitModelName, type ModelName } from '../../domain/model';
import { followProxySettings } from '../../models/http';
import type { Models } from '../../models/models';
import { saveSetting, validSettings } from '../settings';
import { capitalised, inert } from '../text';
import { itemOf, modelOf } from './choices';
import { installed } from './download';
import type { Keys } from './keys';
import type { ModelPicker } from './picker';
import { editorProxy } from './proxy';

const ROLE_DESCRIPTIONS: Record<ChatRole, string> = {
  quick: 'Summarises and translates the issue',
  planner: 'Finds the code and writes the plan',
  tester: 'Writes the test that reproduces the issue',
  coder: 'Writes the change',
  reviewer: 'Checks the change against the plan',
};

const TITLE = 'Model for Fixwright';

/** Which model each role uses, from the first run on. */
export class ModelSetup {
  constructor(
    private readonly models: Models,
    private readonly keys: Keys,
    private readonly picker: ModelPicker,
  ) {
    followProxySettings(editorProxy);
  }

  /** Asks for whatever a job's models still lack, unless `choice` says. False if the user backed out. */
  async prepare(project: Project, choice?: ModelChoice): Promise<boolean> {
    if (needsModel(validSettings()) && !(await this.chooseDefault(choice))) return false;
    for (const name of new Set(Object.values(await modelsForJob(project)))) {
      // A server's problems show in the job, which then resumes; only a download is asked for ahead.
      if (splitModelName(name).provider === 'embedded' && !(await installed(this.models, name))) return false;
    }
    return true;
  }

  /** Sets the model of every role that names none. */
  async chooseDefault(choice?: ModelChoice): Promise<ModelName | undefined> {
    const choices = choice ? undefined : this.firstChoices();
    const model = choice
      ? await modelOf(choice, this.models, this.keys)
      : await (choices ? this.pickFirst(choices) : this.picker.pick(TITLE, validSettings().model));
    if (model) await saveSetting('model', model);
    return model;
  }

  async chooseForAllRoles(): Promise<void> {
    if ((await this.chooseDefault()) && Object.keys(validSettings().roles).length > 0)
      await saveSetting('roles', {});
  }

  async chooseForOneRole(): Promise<void> {
    const { model, roles } = validSettings();
    const choices = ChatRole.options.map((role) => ({
      label: capitalised(role),
      description: inert(roles[role] ?? model ?? 'the default'),
      detail: ROLE_DESCRIPTIONS[role],
      role,
    }));
    const choice = await vscode.window.showQuickPick(choices, { placeHolder: 'Choose a role' });
    if (!choice) return;
    const chosen = await this.picker.pick(`Model for the ${choice.label} Role`, roles[choice.role] ?? model);
    if (chosen) await saveSetting('roles', { ...roles, [choice.role]: chosen });
  }

  /** What the user already has, best first; undefined once a model is chosen. */
  firstChoices(): Promise<ModelChoice[]> | undefined {
    const host = { models: this.models, settings: validSettings };
    return needsModel(validSettings()) ? findModelChoices(host) : undefined;
  }

  private async pickFirst(choices: Promise<ModelChoice[]>): Promise<ModelName | undefined> {
    const items = choices.then((found) => [
      ...found.map((choice) => ({ ...itemOf(choice), choice })),
      { label: '$(ellipsis) Other Model or Server…', alwaysShow: true, choice: undefined },
    ]);
    const item = await vscode.window.showQuickPick(items, {
      title: TITLE,
      placeHolder: 'Choose a model. Finding code and proving a change need none.',
      matchOnDescription: true,
      ignoreFocusOut: true,
    });
    if (!item) return undefined;
    return item.choice ? modelOf(item.choice, this.models, this.keys) : this.picker.pick(TITLE);
  }
}

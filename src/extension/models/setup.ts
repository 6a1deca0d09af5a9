import * as vscode from 'vscode';
import { modelsForJob } from '../../app/jobs/start';
import type { Project } from '../../app/project';
import { ChatRole, splitModelName, type ModelName } from '../../domain/model';
import { failure, problemOf } from '../../domain/problem';
import { counted } from '../../domain/text';
import { followProxySettings } from '../../models/http';
import type { Models } from '../../models/models';
import { saveSetting, validSettings } from '../settings';
import { capitalised, inert } from '../text';
import { download, installed, termsOf } from './download';
import type { ModelPicker } from './picker';
import { editorProxy } from './proxy';

const DUTIES: Record<ChatRole, string> = {
  quick: 'Summarises and translates the issue',
  planner: 'Locates the code and writes the plan',
  tester: 'Writes the test that shows the issue',
  coder: 'Writes the change',
  reviewer: 'Checks the change against the plan',
};

const ANOTHER_MODEL = 'Choose Another Model';

const whileLooking = async <Found>(look: () => Promise<Found>) =>
  vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Looking for a model' },
    look,
  );

/** Which model each role uses, from the first run on. */
export class ModelSetup {
  constructor(
    private readonly models: Models,
    private readonly picker: ModelPicker,
  ) {
    followProxySettings(editorProxy);
  }

  /** Asks for whatever a job's models still lack. False if the user backed out. */
  async prepare(project: Project): Promise<boolean> {
    const { model, roles } = validSettings();
    if (!model && ChatRole.options.some((role) => !roles[role]) && !(await this.firstRun())) return false;
    for (const name of new Set(Object.values(await modelsForJob(project)))) {
      // A server's faults show in the job, which then resumes; only a download is asked for ahead.
      if (splitModelName(name).provider === 'embedded' && !(await installed(this.models, name))) return false;
    }
    return true;
  }

  /** Sets the model of every role that names none. */
  async chooseDefault(): Promise<ModelName | undefined> {
    const model = await this.picker.pick('Model for Fixwright', validSettings().model);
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
      detail: DUTIES[role],
      role,
    }));
    const choice = await vscode.window.showQuickPick(choices, { placeHolder: 'Choose a role' });
    if (!choice) return;
    const chosen = await this.picker.pick(`Model for the ${choice.label} Role`, roles[choice.role] ?? model);
    if (chosen) await saveSetting('roles', { ...roles, [choice.role]: chosen });
  }

  private async firstRun(): Promise<boolean> {
    const listings = await whileLooking(() => this.models.probe());
    const inOllama = listings
      .filter(({ kind }) => kind === 'ollama')
      .flatMap(({ models }) => models.filter(({ use, hosted }) => use === 'chat' && !hosted));
    if (inOllama.length === 0) return this.offerEmbedded();
    const model = await this.picker.pick(
      `Ollama is running with ${counted(inOllama.length, 'model')}. Choose one for Fixwright.`,
    );
    if (model) await saveSetting('model', model);
    return model !== undefined;
  }

  private async offerEmbedded(): Promise<boolean> {
    const model = await whileLooking(() => this.models.defaultModel());
    const offer = await whileLooking(() => this.models.offer(model)).catch((error: unknown) => {
      // Out of the hub's reach, a server of the user's own may still do.
      throw failure(problemOf(error).message, { action: 'chooseModel' });
    });
    if (offer) {
      const detail = [
        `Fixwright can run it on this machine, so your code stays here. ${termsOf(offer)}`,
        offer.note,
      ]
        .filter(Boolean)
        .join('\n\n');
      const question = `Download ${offer.title}?`;
      const choice = await vscode.window.showInformationMessage(
        question,
        { modal: true, detail },
        'Download',
        ANOTHER_MODEL,
      );
      if (choice === ANOTHER_MODEL) return (await this.chooseDefault()) !== undefined;
      if (!choice || !(await download(this.models, offer))) return false;
    }
    await saveSetting('model', offer?.name ?? model);
    return true;
  }
}

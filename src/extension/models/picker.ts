import * as vscode from 'vscode';
import { agentChoices, keyChoice } from '../../app/setup/model-choices';
import type { ModelChoice, ProviderListing } from '../../domain/catalog';
import type { StepRole } from '../../domain/chain/chain';
import { ModelName, splitModelName } from '../../domain/model';
import type { Models } from '../../models/models';
import { serversOf, serverTitle } from '../../models/servers';
import { validSettings } from '../settings';
import { capitalised, inert } from '../text';
import { itemOf, modelOf } from './choices';
import { installed } from './download';
import type { Keys } from './keys';
import { addServer, reachServer } from './servers';

/** A row gives a model, or does something after which the list is shown again. */
interface Choice extends vscode.QuickPickItem {
  choose?: () => Promise<ModelName | undefined>;
}

const separator = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });

const thenListAgain = (act: () => Promise<unknown>) => () => act().then(() => undefined);

/** No model has this name, because it has no provider. */
const ROLE_MODEL = 'role';

export class ModelPicker {
  constructor(
    private readonly models: Models,
    private readonly keys: Keys,
  ) {}

  /** Lists what every provider has right now. The model that it returns is downloaded. */
  async pick(
    title: string,
    current?: ModelName,
    first: (listed: ModelName[]) => Choice[] = () => [],
  ): Promise<ModelName | undefined> {
    for (;;) {
      const choices = Promise.all([this.models.probe(), agentChoices({ settings: validSettings })]).then(
        ([listings, agents]) => [
          ...first([
            ...agents.flatMap(({ id, install }) => (install ? [] : id)),
            ...listings.flatMap(({ models }) => models.map(({ name }) => name)),
          ]),
          ...this.choices(listings, agents, current),
        ],
      );
      const options = {
        title,
        placeHolder: 'Choose a model',
        matchOnDescription: true,
        ignoreFocusOut: true,
      };
      const choice = await vscode.window.showQuickPick(choices, options);
      if (!choice) return undefined;
      const model = await choice.choose?.();
      if (model) return model;
    }
  }

  /** The same for a step of a chain, which may also keep its role's model. */
  async pickForStep(
    role: StepRole,
    current: ModelName | undefined,
  ): Promise<{ model?: ModelName } | undefined> {
    const row = (label: string, model: ModelName, remark: string): Choice => ({
      label,
      description: model === (current ?? ROLE_MODEL) ? `current · ${remark}` : remark,
      choose: () => Promise.resolve(model),
    });
    const model = await this.pick(`Model for This ${capitalised(role)}`, current, (listed) => [
      row('$(gear) The Role’s Model', ROLE_MODEL, 'from the settings'),
      ...(current && !listed.includes(current)
        ? [row(`$(warning) ${inert(current)}`, current, 'not listed now')]
        : []),
    ]);
    return model === undefined ? undefined : { model: model === ROLE_MODEL ? undefined : model };
  }

  private choices(
    listings: ProviderListing[],
    agents: ModelChoice[],
    current: ModelName | undefined,
  ): Choice[] {
    const rowsOf = (wanted: (listing: ProviderListing) => boolean) =>
      listings.filter(wanted).flatMap((listing) => this.modelsOf(listing, current));
    const isServer = ({ kind }: ProviderListing) => kind !== 'editor' && kind !== 'embedded';
    // In the order of the first offer: what the user already has, then downloads.
    return [
      ...rowsOf(({ kind }) => kind === 'editor'),
      ...(agents.length > 0 ? [separator('agents')] : []),
      ...agents.map((agent) =>
        this.rowOf(agent.id === current ? { ...agent, description: 'current' } : agent),
      ),
      ...rowsOf((listing) => isServer(listing) && !listing.hosted),
      ...rowsOf((listing) => isServer(listing) && listing.hosted),
      ...rowsOf(({ kind }) => kind === 'embedded'),
      separator('more'),
      ...listings.flatMap((listing) => this.remediesFor(listing)),
      { label: '$(add) Add a Server…', alwaysShow: true, choose: thenListAgain(addServer) },
      { label: '$(edit) Type a Name…', alwaysShow: true, choose: () => this.typeName() },
    ];
  }

  private rowOf(choice: ModelChoice): Choice {
    return { ...itemOf(choice), choose: () => modelOf(choice, this.models, this.keys) };
  }

  private modelsOf({ provider, models }: ProviderListing, current: ModelName | undefined): Choice[] {
    const choices = models
      .filter(({ use }) => use === 'chat')
      .map(({ name, hosted, detail }) => ({
        label: `$(${hosted ? 'cloud' : 'vm'}) ${inert(splitModelName(name).name)}`,
        description: inert(
          [name === current && 'current', detail, hosted && 'your code is sent to it']
            .filter(Boolean)
            .join(' · '),
        ),
        choose: () => installed(this.models, name),
      }));
    return choices.length > 0 ? [separator(provider), ...choices] : [];
  }

  private remediesFor({ provider, problem }: ProviderListing): Choice[] {
    if (!problem) return [];
    if (problem.remedy?.action === 'setKey')
      return [
        ...serversOf(validSettings())
          .flatMap((server) => (server.name === provider ? keyChoice(server) : []))
          .map((choice) => this.rowOf(choice)),
        { label: `$(key) Set a Key for ${provider}…`, choose: thenListAgain(() => this.keys.ask(provider)) },
      ];
    if (problem.remedy?.action === 'startServer') {
      const choose = thenListAgain(() => reachServer(this.models, provider));
      return [
        {
          label: `$(plug) Connect to ${serverTitle({ name: provider })}…`,
          description: 'not answering',
          choose,
        },
      ];
    }
    return [{ label: `$(warning) ${provider}`, detail: inert(problem.message) }];
  }

  private async typeName(): Promise<ModelName | undefined> {
    const name = await vscode.window.showInputBox({
      title: 'Name a Model',
      prompt: 'PROVIDER:NAME. With embedded: it may be a Hugging Face name, or the path of a GGUF file.',
      placeHolder: 'ollama:qwen2.5-coder:7b',
      ignoreFocusOut: true,
      validateInput: (text) => ModelName.safeParse(text.trim()).error?.issues[0]?.message,
    });
    return name ? installed(this.models, name.trim()) : undefined;
  }
}

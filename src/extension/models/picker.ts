import * as vscode from 'vscode';
import type { ProviderListing } from '../../domain/catalog';
import type { StepRole } from '../../domain/chain/chain';
import { ModelName, splitModelName } from '../../domain/model';
import type { Models } from '../../models/models';
import { capitalised, inert } from '../text';
import { installed } from './download';
import type { Keys } from './keys';
import { addServer, reachServer } from './servers';

/** A row gives a model, or does something after which the list is shown anew. */
interface Choice extends vscode.QuickPickItem {
  choose?: () => Promise<ModelName | undefined>;
}

const separator = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });

const thenListAgain = (act: () => Promise<unknown>) => () => act().then(() => undefined);

/** No model has this name, for it has no provider. */
const THE_ROLES = 'role';

export class ModelPicker {
  constructor(
    private readonly models: Models,
    private readonly keys: Keys,
    private readonly agents: () => Promise<ModelName[]>,
  ) {}

  /** Lists what every provider has right now. The model that it returns is downloaded. */
  async pick(
    title: string,
    current?: ModelName,
    first: (listed: ModelName[]) => Choice[] = () => [],
  ): Promise<ModelName | undefined> {
    for (;;) {
      const choices = Promise.all([this.models.probe(), this.agents()]).then(([listings, agents]) => [
        ...first([...agents, ...listings.flatMap(({ models }) => models.map(({ name }) => name))]),
        ...this.choices(listings, agents, current),
      ]);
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
      description: model === (current ?? THE_ROLES) ? `current · ${remark}` : remark,
      choose: () => Promise.resolve(model),
    });
    const model = await this.pick(`Model for This ${capitalised(role)}`, current, (listed) => [
      row('$(gear) The Role’s Model', THE_ROLES, 'from the settings'),
      ...(current && !listed.includes(current)
        ? [row(`$(warning) ${inert(current)}`, current, 'not listed now')]
        : []),
    ]);
    return model === undefined ? undefined : { model: model === THE_ROLES ? undefined : model };
  }

  private choices(
    listings: ProviderListing[],
    agents: ModelName[],
    current: ModelName | undefined,
  ): Choice[] {
    // The user's own servers come first: they need no download and send nothing away.
    const rank = ({ hosted, kind }: ProviderListing) => (hosted ? 2 : Number(kind === 'embedded'));
    return [
      ...listings.toSorted((a, b) => rank(a) - rank(b)).flatMap((listing) => this.modelsOf(listing, current)),
      ...(agents.length > 0 ? [separator('external agents')] : []),
      ...agents.map((agent) => ({
        label: `$(terminal) ${splitModelName(agent).name}`,
        description: `${agent === current ? 'current · ' : ''}uses its own sign-in and model`,
        choose: () => Promise.resolve(agent),
      })),
      separator('more'),
      ...listings.flatMap((listing) => this.mendingOf(listing)),
      { label: '$(add) Add a Server…', alwaysShow: true, choose: thenListAgain(addServer) },
      { label: '$(edit) Type a Name…', alwaysShow: true, choose: () => this.typeName() },
    ];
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

  private mendingOf({ provider, problem }: ProviderListing): Choice[] {
    if (!problem) return [];
    if (problem.remedy?.action === 'setKey')
      return [
        { label: `$(key) Set a Key for ${provider}…`, choose: thenListAgain(() => this.keys.ask(provider)) },
      ];
    if (problem.remedy?.action === 'startServer') {
      const choose = thenListAgain(() => reachServer(this.models, provider));
      return [{ label: `$(plug) Connect to ${provider}…`, description: 'not answering', choose }];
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

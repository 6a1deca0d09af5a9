import PQueue from 'p-queue';
import type { InstallOptions, PendingDownload, ProviderListing } from '../domain/catalog';
import { agentOf } from '../domain/chain/chain';
import { splitModelName, type ModelName } from '../domain/model';
import { badInput, problemOf } from '../domain/problem';
import type { Settings } from '../domain/settings';
import type { ChatModel } from './chat';
import { QueuedModel } from './chat-model';
import { download, totalBytes, whileLocked } from './embedded/download';
import { asRefusedDefault } from './embedded/hub';
import { MINILM } from './embedded/minilm-files';
import { EmbeddedProvider } from './embedded/provider';
import type { EmbedderSpec } from './embedder';
import { profileOf } from './profile';
import type { ChatProvider } from './provider';
import { OllamaProvider } from './providers/ollama';
import { withRetries } from './retry';
import { endpointOf, serversOf, type Endpoint } from './servers';
import { Speeds } from './speed';

export interface ModelsHost {
  home: string;
  settings(): Settings;
  secret(provider: string): Promise<string | undefined>;
  /** The editor's own language models, as the provider `editor`. */
  editor?: ChatProvider;
}

const PROBE_MILLISECONDS = 4000;
const OPEN_MILLISECONDS = 30_000;
const HOSTED_REQUESTS_AT_ONCE = 4;

/** Every model that a host can use. There is one for each process, so that its repositories share the queues. */
export class Models {
  private readonly queues = new Map<string, PQueue>();
  private readonly speeds: Speeds;
  private readonly embedded: EmbeddedProvider;

  constructor(private readonly host: ModelsHost) {
    this.speeds = new Speeds(host.home);
    this.embedded = new EmbeddedProvider(host.home);
  }

  async defaultModel(): Promise<ModelName> {
    return this.host.settings().model ?? this.builtInDefault();
  }

  async builtInDefault(): Promise<ModelName> {
    return `embedded:${await this.embedded.defaultName()}`;
  }

  async hasDownloadedDefault(): Promise<boolean> {
    return (await this.embedded.downloadedDefault()) !== undefined;
  }

  async hasKey(provider: string): Promise<boolean> {
    return Boolean(await this.host.secret(provider));
  }

  /** Throws a problem with a remedy if the server is down, the key is bad or the model is missing. */
  async open(model: ModelName): Promise<ChatModel> {
    if (agentOf(model))
      throw badInput(
        `${model} is an external agent, which only runs the steps of a job. This needs a plain model: choose one.`,
        { action: 'chooseModel' },
      );
    const { provider, name } = splitModelName(model);
    const source = await this.provider(provider);
    const signal = AbortSignal.timeout(OPEN_MILLISECONDS);
    const opened = await withRetries(() => source.open(name, signal), { signal });
    await this.speeds.load();
    const { profiles, effort } = this.host.settings();
    const profile = profileOf(opened.facts, profiles[model], effort);
    return new QueuedModel(model, profile, opened, this.queue(provider, opened.facts.hosted), this.speeds);
  }

  /** Whether this host knows the provider and has its key. Nothing is contacted. */
  canReach(model: ModelName): Promise<boolean> {
    return this.provider(splitModelName(model).provider).then(
      () => true,
      () => false,
    );
  }

  /** Asks every provider what it has. One that needs a key is not contacted without it. */
  probe(): Promise<ProviderListing[]> {
    const { editor } = this.host;
    return Promise.all([
      ...serversOf(this.host.settings()).map((server) => this.listing(server.name, server.kind)),
      this.listing('embedded', 'embedded'),
      ...(editor ? [this.listing('editor', 'editor')] : []),
    ]);
  }

  /** What would be downloaded for a model, or for `embedder`, to ask consent with; undefined when nothing would. */
  async offer(model: ModelName): Promise<PendingDownload | undefined> {
    if (agentOf(model)) return undefined;
    if (model === 'embedder') {
      const { title, licence, files } = MINILM;
      if (MINILM.isIn(MINILM.folder(this.host.home))) return undefined;
      return { name: model, title, licence, bytes: totalBytes(files) };
    }
    const { provider, name } = splitModelName(model);
    const source = await this.provider(provider);
    const signal = AbortSignal.timeout(OPEN_MILLISECONDS);
    if (source instanceof EmbeddedProvider) {
      const settings = this.host.settings();
      const chosen = [settings.model, ...Object.values(settings.roles)].includes(model);
      return source.offer(name, !chosen, signal);
    }
    if (!(source instanceof OllamaProvider) || (await source.has(name, signal))) return undefined;
    return {
      name: model,
      title: name,
      bytes: 0,
      licence: "as stated in Ollama's library",
      note: 'Ollama downloads it, and tells its size once it has started.',
    };
  }

  async install(model: ModelName, options: InstallOptions): Promise<void> {
    if (model === 'embedder') {
      const folder = MINILM.folder(this.host.home);
      return whileLocked(folder, options, () =>
        download(MINILM.files, folder, `Downloading ${MINILM.title}`, options),
      ).catch((error: unknown) => {
        throw asRefusedDefault(error, MINILM.title, 'set the embedder to "none"');
      });
    }
    const { provider, name } = splitModelName(model);
    const source = await this.provider(provider);
    if (!(source instanceof OllamaProvider || source instanceof EmbeddedProvider))
      throw badInput(`Models of "${provider}" cannot be downloaded from here.`, { action: 'chooseModel' });
    await source.install(name, options);
  }

  /** Undefined for `none`, and while the embedded one is not downloaded. */
  async embedderSpec(choice: Settings['embedder']): Promise<EmbedderSpec | undefined> {
    if (choice === 'none') return undefined;
    if (choice === 'embedded') {
      const folder = MINILM.folder(this.host.home);
      return MINILM.isIn(folder) ? { kind: 'embedded', folder } : undefined;
    }
    const { provider, name } = splitModelName(choice);
    const endpoint = provider === 'embedded' ? undefined : await this.endpoint(provider);
    if (!endpoint || endpoint.kind === 'anthropic')
      throw badInput(
        `${choice} cannot embed. Choose "embedded", "none", or a model on an Ollama or OpenAI-compatible server.`,
      );
    return { kind: 'server', endpoint, model: name };
  }

  close(): Promise<void> {
    return this.embedded.close();
  }

  /** What one provider has, or why it cannot say. */
  async listing(provider: string, kind: ProviderListing['kind']): Promise<ProviderListing> {
    const usuallyHosted = kind !== 'ollama' && kind !== 'embedded';
    try {
      const source = await this.provider(provider);
      const models = await source.list(AbortSignal.timeout(PROBE_MILLISECONDS));
      return {
        provider,
        kind,
        hosted: models.length > 0 ? models.every((model) => model.hosted) : usuallyHosted,
        models: models.map((model) => ({ ...model, name: `${provider}:${model.name}` })),
      };
    } catch (error) {
      const problem = problemOf(error);
      const hosted = usuallyHosted && problem.remedy?.action !== 'startServer';
      return { provider, kind, hosted, models: [], problem };
    }
  }

  private async provider(name: string): Promise<ChatProvider> {
    if (name === 'embedded') return this.embedded;
    if (name === 'editor' && this.host.editor) return this.host.editor;
    const endpoint = await this.endpoint(name);
    if (endpoint.kind === 'anthropic')
      return new (await import('./providers/anthropic')).AnthropicProvider(endpoint);
    if (endpoint.kind === 'openai') return new (await import('./providers/openai')).OpenAiProvider(endpoint);
    return new OllamaProvider(endpoint);
  }

  private async endpoint(name: string): Promise<Endpoint> {
    const servers = serversOf(this.host.settings());
    const server = servers.find((candidate) => candidate.name === name);
    if (server) return endpointOf(server, await this.host.secret(name));
    const known = ['embedded', ...servers.map((candidate) => candidate.name)].join(', ');
    throw badInput(
      name === 'editor'
        ? "The editor's models can be used only for chat, in the editor. Choose another model."
        : `There is no provider named "${name}". Use one of ${known}, or add it to the "servers" setting.`,
      { action: 'chooseModel' },
    );
  }

  /** A local server works on one request at a time anyway; queueing here lets priority decide which. */
  private queue(provider: string, hosted: boolean): PQueue {
    const key = `${provider}:${String(hosted)}`;
    const queue = this.queues.get(key) ?? new PQueue({ concurrency: hosted ? HOSTED_REQUESTS_AT_ONCE : 1 });
    this.queues.set(key, queue);
    return queue;
  }
}

import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { InstallOptions, ListedModel, PendingDownload } from '../../domain/catalog';
import { badInput } from '../../domain/problem';
import { renameWhenFree } from '../../platform/rename';
import { machineMemory, parametersIn } from '../profile';
import type { ChatProvider, ModelFacts, ProviderModel } from '../provider';
import { download, needSpace, totalBytes, whileLocked } from './download';
import { gpuInUse } from './gpu';
import { asRefusedDefault, HubRefusal } from './hub';
import { runOnce, Runtime } from './runtime';
import { downloadedNames, filesOf, sourceOf, type Source } from './source';

const GB = 1e9;

/** Best first. Each suits a machine with that much memory; the last suits any. */
const DEFAULTS = [
  { name: 'unsloth/Qwen3.5-9B-GGUF:Q4_K_M', size: '5.5 GB', memory: 12 * GB, videoMemory: 7.5 * GB },
  { name: 'unsloth/Qwen3.5-4B-GGUF:Q4_K_M', size: '2.5 GB', memory: 7.5 * GB, videoMemory: 0 },
] as const;
const SMALLEST = { name: 'HuggingFaceTB/SmolLM2-1.7B-Instruct', size: '3.4 GB' } as const;
const DEFAULT_NAMES = [...DEFAULTS, SMALLEST].map(({ name }): string => name);

const explained = (error: unknown, name: string, title: string) =>
  DEFAULT_NAMES.includes(name)
    ? asRefusedDefault(error, title, 'choose another model', { action: 'chooseModel' })
    : error;

/** The size of an imported model, against that of its 16-bit weights. */
const IMPORTED_SHARE = 0.55;

/** Models that Fixwright runs itself, from Hugging Face or from a path. */
export class EmbeddedProvider implements ChatProvider {
  private readonly runtime: Runtime;
  private readonly facts = new Map<string, ModelFacts>();
  private videoMemory: Promise<number> | undefined;

  constructor(private readonly home: string) {
    this.runtime = new Runtime(home);
  }

  async downloadedDefault(): Promise<string | undefined> {
    const downloaded = await downloadedNames(this.home);
    return DEFAULT_NAMES.find((name) => downloaded.includes(name));
  }

  /** A default that is already downloaded, else the best that this machine can run. */
  async defaultName(): Promise<string> {
    const ready = await this.downloadedDefault();
    if (ready) return ready;
    this.videoMemory ??= gpuInUse(this.home).then(
      ({ memory }) => memory,
      () => 0,
    );
    const videoMemory = await this.videoMemory;
    const memory = machineMemory();
    return (DEFAULTS.find((model) => memory >= model.memory && videoMemory >= model.videoMemory) ?? SMALLEST)
      .name;
  }

  async list(): Promise<ListedModel[]> {
    const downloaded = await downloadedNames(this.home);
    const others = [...DEFAULTS, SMALLEST].filter(({ name }) => !downloaded.includes(name));
    return [
      ...downloaded.map((name) => ({ name, detail: 'downloaded' })),
      ...others.map(({ name, size }) => ({ name, detail: `about ${size} to download`, needsDownload: true })),
    ].map((model) => ({ ...model, use: 'chat', hosted: false }));
  }

  async open(name: string, signal: AbortSignal): Promise<ProviderModel> {
    const source = await sourceOf(name, this.home);
    const { file } = source;
    if (source.kind === 'hub' && !existsSync(file))
      throw badInput(`${source.title} is not downloaded. Allow its download, or choose another model.`, {
        action: 'installModel',
        model: `embedded:${name}`,
      });
    // Importing a folder of the user's own needs no consent, and takes longer than opening is given.
    const unhurried = existsSync(file) ? signal : new AbortController().signal;
    await this.prepare(source, { signal: unhurried, onProgress: () => undefined });
    const facts =
      this.facts.get(file) ??
      (await runOnce(this.home, unhurried, {}, (worker) => worker.describeFile(file)));
    this.facts.set(file, facts);
    return {
      facts: { ...facts, memory: machineMemory() },
      complete: ({ signal, onText, onThinking, onWaiting, ...request }) =>
        this.runtime.run(signal, { text: onText, thinking: onThinking, waiting: onWaiting }, (worker) =>
          worker.generate({ ...request, file }),
        ),
    };
  }

  /** With `orNextDefault`, a default that the hub refuses gives way to the next. */
  async offer(
    name: string,
    orNextDefault: boolean,
    signal: AbortSignal,
  ): Promise<PendingDownload | undefined> {
    const place = orNextDefault && name === (await this.defaultName()) ? DEFAULT_NAMES.indexOf(name) : -1;
    const candidates = place < 0 ? [name] : DEFAULT_NAMES.slice(place);
    const refused: string[] = [];
    for (const candidate of candidates) {
      const source = await sourceOf(candidate, this.home);
      if (source.kind !== 'hub' || existsSync(source.file)) return undefined;
      try {
        const { licence, files } = await filesOf(source, signal);
        const { title } = source;
        const note = [
          refused.length > 0 &&
            `The model hub refuses ${refused.join(' and ')}, so this one is offered instead.`,
          (parametersIn(title) ?? Infinity) < 3e9 && 'It is a small model, and suits only small fixes.',
        ]
          .filter(Boolean)
          .join(' ');
        return {
          name: `embedded:${candidate}`,
          title,
          licence,
          bytes: totalBytes(files),
          ...(note && { note }),
        };
      } catch (error) {
        if (!(error instanceof HubRefusal) || candidate === candidates.at(-1))
          throw explained(error, candidate, [...refused, source.title].join(' and '));
        refused.push(source.title);
      }
    }
    return undefined;
  }

  async install(name: string, options: InstallOptions): Promise<void> {
    const source = await sourceOf(name, this.home);
    await this.prepare(source, options).catch((error: unknown) => {
      throw explained(error, name, source.title);
    });
  }

  close(): Promise<void> {
    return this.runtime.stop();
  }

  private async prepare(source: Source, { signal, onProgress }: InstallOptions): Promise<void> {
    const { file, title } = source;
    if (source.kind === 'file' || existsSync(file)) return;
    await whileLocked(path.dirname(file), { signal, onProgress }, async () => {
      if (existsSync(file)) return;
      const progress = (done: number, total: number) =>
        onProgress({ label: `Importing ${title}`, done, total });
      const importFrom = (folder: string) =>
        runOnce(this.home, signal, { progress }, (worker) => worker.importSafetensors(folder, file));
      if (source.kind === 'folder') return importFrom(source.folder);

      const { files, gguf } = await filesOf(source, signal);
      const folder = path.join(path.dirname(file), 'download');
      await download(files, folder, `Downloading ${title}`, { signal, onProgress });
      if (gguf) await renameWhenFree(path.join(folder, gguf), file);
      else {
        await needSpace(folder, totalBytes(files) * IMPORTED_SHARE);
        await importFrom(folder);
      }
      await rm(folder, { recursive: true });
    });
  }
}

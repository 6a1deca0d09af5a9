import type { Host } from '../app/project';
import type { PendingDownload } from '../domain/catalog';
import type { ModelName } from '../domain/model';
import { badInput, problemOf } from '../domain/problem';
import { missingGpuBuild } from '../models/embedded/gpu';
import { GPU_NAMES } from '../models/embedded/gpu-builds';
import { canPrompt, progress, say } from './terminal';

export const sizeOf = (bytes: number) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;

/** Shows what would be downloaded, and downloads it if that is allowed. */
async function download({ models }: Host, pending: PendingDownload, allowed: boolean): Promise<boolean> {
  say(
    `Model: ${pending.title}${pending.bytes > 0 ? `, ${sizeOf(pending.bytes)}` : ''}, licence ${pending.licence}`,
  );
  if (pending.note) say(pending.note);
  if (!allowed && !(canPrompt() && (await (await import('./prompts')).confirm('Download it?')))) return false;
  await models.install(pending.name, {
    signal: new AbortController().signal,
    onProgress: ({ label, done, total }) =>
      progress(label, total > 0 ? `${Math.floor((100 * done) / total)}%` : undefined),
  });
  return true;
}

let gpuSuggestion: Promise<void> | undefined;

async function suggestGpu(home: string): Promise<void> {
  const build = await missingGpuBuild(home);
  if (build)
    say(
      `This machine has ${GPU_NAMES[build.gpu]} drivers, but the embedded model runs on the CPU. Run "fixwright gpu" to use the GPU (${sizeOf(build.bytes)}), or "fixwright gpu none" to hide this message.`,
    );
}

/** The model to use for `model`, which differs when the hub refuses the default's first choice. */
export async function prepareModel(host: Host, model: ModelName, allowed: boolean): Promise<ModelName> {
  if (model.startsWith('embedded:')) await (gpuSuggestion ??= suggestGpu(host.home));
  const pending = await host.models.offer(model).catch((error: unknown) => {
    // A server that is down fails the job, which can then be resumed.
    if (problemOf(error).remedy?.action !== 'startServer') throw error;
  });
  if (!pending) return model;
  if (await download(host, pending, allowed)) return pending.name;
  throw badInput(
    `${pending.title} is not downloaded. Allow that with --yes, or name another model with --model.`,
  );
}

/** An embedder that was named must work. Any other is downloaded only with `--yes`: search works without it. */
export async function prepareEmbedder(
  host: Host,
  { named, yes }: { named: boolean; yes: boolean },
): Promise<void> {
  const { embedder } = host.settings();
  if (embedder === 'none' || !(named || yes)) return;
  try {
    const pending = await host.models.offer(embedder === 'embedded' ? 'embedder' : embedder);
    if (pending) await download(host, pending, true);
  } catch (error) {
    if (named) throw error;
    say(`Continuing without vectors. ${problemOf(error).message}`);
  }
}

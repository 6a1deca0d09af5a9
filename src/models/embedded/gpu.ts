import { gpuBuild, hasChosenGpu, isInstalled, type Gpu, type GpuBuild } from './gpu-builds';
import { runOnce } from './runtime';

const PROBE_MILLISECONDS = 20_000;

/** The GPU that a model would run on now. `memory` is what a model can have there, in bytes. */
export const gpuInUse = (home: string) =>
  runOnce(home, AbortSignal.timeout(PROBE_MILLISECONDS), {}, (worker) => worker.gpuInUse());

/** The builds that this machine has drivers for, best first. */
export async function supportedGpuBuilds(home: string): Promise<GpuBuild[]> {
  const gpus: Gpu[] = await runOnce(home, AbortSignal.timeout(PROBE_MILLISECONDS), {}, (worker) =>
    worker.supportedGpus(),
  );
  return gpus.flatMap((gpu) => gpuBuild(gpu) ?? []);
}

/** The build to suggest, where a GPU would go unused and the user has not chosen that. */
export async function missingGpuBuild(home: string): Promise<GpuBuild | undefined> {
  const vulkan = gpuBuild('vulkan');
  if (!vulkan || isInstalled(vulkan, home) || hasChosenGpu(home)) return undefined;
  return (await supportedGpuBuilds(home).catch(() => []))[0];
}

import { badInput } from '../../domain/problem';
import { gpuInUse, supportedGpuBuilds } from '../../models/embedded/gpu';
import {
  GPU_NAMES,
  gpuBuild,
  installGpuBuild,
  isInstalled,
  type GpuBuild,
} from '../../models/embedded/gpu-builds';
import { homeFolder } from '../../platform/folders';
import { sizeOf } from '../downloads';
import { EXIT, type Result } from '../result';
import { canPrompt, lines, progress, say } from '../terminal';

const installOptions = {
  signal: new AbortController().signal,
  onProgress: ({ label }: { label: string }) => progress(label),
};

async function download(home: string, build: GpuBuild, allowed: boolean): Promise<void> {
  const title = `llama.cpp’s ${GPU_NAMES[build.gpu]} build`;
  say(`GPU support: ${title}, ${sizeOf(build.bytes)} on disk, license MIT`);
  if (!allowed && !(canPrompt() && (await (await import('../prompts')).confirm('Download it?'))))
    throw badInput('Nothing was downloaded. Allow the download with --yes.');
  progress(`Downloading ${title}`);
  await installGpuBuild(home, build, installOptions);
}

async function chooseBuild(home: string, name: 'cuda' | 'vulkan' | undefined) {
  if (!name) return (await supportedGpuBuilds(home))[0];
  const build = gpuBuild(name);
  if (build) return build;
  throw badInput(
    `There is no ${GPU_NAMES[name]} build for ${process.platform}-${process.arch}. Run "fixwright gpu" to see what this machine uses.`,
  );
}

export async function gpu(name: 'cuda' | 'vulkan' | 'none' | undefined, { yes = false }): Promise<Result> {
  const home = homeFolder();
  const build = name === 'none' ? undefined : await chooseBuild(home, name);
  if (name === 'none') await installGpuBuild(home, undefined, installOptions);
  else if (build && !isInstalled(build, home)) await download(home, build, yes);

  const { gpu = null, devices } = await gpuInUse(home);
  const reason = build
    ? ` The ${GPU_NAMES[build.gpu]} build is installed, but found no GPU that it can use. Check the GPU’s driver, or run "fixwright gpu none" to remove it.`
    : name
      ? ''
      : ' No GPU driver that it can use was found.';
  return {
    json: { gpu, devices },
    text: lines([
      gpu
        ? `The embedded model runs on ${devices.join(', ')}, with ${GPU_NAMES[gpu]}.`
        : `The embedded model runs on the CPU.${reason}`,
    ]),
    exitCode: build && !gpu ? EXIT.failed : EXIT.done,
  };
}

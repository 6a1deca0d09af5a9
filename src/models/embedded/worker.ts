import { serveParent } from '../../platform/child';
import type { ReplyEnd } from '../provider';
import { generate, type Generation, type GenerationEvents } from './generate';
import { importSafetensors } from './import';
import { describeFile, gpuInUse, supportedGpus } from './llama';

export interface WorkerEvents extends GenerationEvents {
  progress(done: number, total: number): void;
}

const tasks = {
  supportedGpus,
  gpuInUse,
  describeFile,
  generate: (call: Generation): Promise<ReplyEnd> =>
    generate(call, {
      text: (delta) => void parent.text(delta),
      thinking: () => void parent.thinking(),
      waiting: (label) => void parent.waiting(label),
    }),
  importSafetensors: (folder: string, target: string): Promise<void> =>
    importSafetensors(folder, target, (done, total) => void parent.progress(done, total)),
};
export type WorkerTasks = typeof tasks;

const parent = serveParent<WorkerEvents>(tasks);

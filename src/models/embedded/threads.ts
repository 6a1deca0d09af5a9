import os from 'node:os';
import type { Llama } from 'node-llama-cpp';

const SAMPLE_MILLISECONDS = 250;

/** Processor time that this process has used or nobody has, and so could be this process's. */
function sample() {
  const { user, system } = process.cpuUsage();
  const unused = os.cpus().reduce((sum, { times }) => sum + times.idle, 0);
  return { at: performance.now(), available: (user + system) / 1000 + unused };
}

/**
 * llama.cpp's threads spin while they wait for each other, so a thread that shares its core with a build or a
 * test run slows them all, about tenfold. Until `work` ends, this keeps their number to the cores that are free.
 */
export async function onFreeCores<Result>(llama: Llama, work: Promise<Result>): Promise<Result> {
  const most = llama.maxThreads;
  let last = sample();
  const watch = setInterval(() => {
    const now = sample();
    const free = Math.round((now.available - last.available) / (now.at - last.at));
    llama.maxThreads = Math.max(1, Math.min(most, free));
    last = now;
  }, SAMPLE_MILLISECONDS);
  try {
    return await work;
  } finally {
    clearInterval(watch);
    llama.maxThreads = most;
  }
}

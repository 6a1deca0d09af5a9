import os from 'node:os';
import { setTimeout as wait } from 'node:timers/promises';
import type { Llama } from 'node-llama-cpp';

const SAMPLE_MILLISECONDS = 250;
const FIRST_SAMPLE_MILLISECONDS = 120;
/** A core counts as free if others use no more of it than this. */
const TOLERATED_SHARE = 0.25;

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
export async function onFreeCores<Result>(llama: Llama, work: () => Promise<Result>): Promise<Result> {
  const most = llama.maxThreads;
  let last = sample();
  const adjust = () => {
    const now = sample();
    const free = Math.floor((now.available - last.available) / (now.at - last.at) + TOLERATED_SHARE);
    llama.maxThreads = Math.max(1, Math.min(most, free));
    last = now;
  };
  // A batch keeps the threads that it starts with, and the first is the longest.
  await wait(FIRST_SAMPLE_MILLISECONDS);
  adjust();
  const watch = setInterval(adjust, SAMPLE_MILLISECONDS);
  try {
    return await work();
  } finally {
    clearInterval(watch);
    llama.maxThreads = most;
  }
}

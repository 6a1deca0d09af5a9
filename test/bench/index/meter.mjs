// CPU time and memory of other processes come from /proc, so outside Linux they are NaN.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const TICKS_A_SECOND = 100;

function proc(file) {
  try {
    return readFileSync(`/proc/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** Seconds of CPU used by the descendants that have ended. */
export function endedChildrenCpu() {
  const fields = proc('self/stat').split(') ').at(-1).split(' ');
  return (Number(fields[13]) + Number(fields[14])) / TICKS_A_SECOND;
}

const childrenOf = (pid) => proc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean);
const family = (pid) => [pid, ...childrenOf(pid).flatMap(family)];
const peakMegabytes = (pid) => Number(/VmHWM:\s*(\d+)/.exec(proc(`${pid}/status`))?.[1] ?? 0) / 1024;

/** The sum of the peaks of this process's running descendants. */
export const childrenMegabytes = () =>
  family(process.pid)
    .slice(1)
    .reduce((sum, pid) => sum + peakMegabytes(pid), 0) || NaN;

const mainThreadCpu = () =>
  [process.pid, ...childrenOf(process.pid)].reduce(
    (sum, pid) => sum + parseInt(proc(`${pid}/schedstat`)) / 1e9,
    0,
  );

/** Runs a script on Node: seconds of wall and CPU time and peak memory, its children's included, and its JSON. */
export async function measureCommand(args, env = {}) {
  const [cpu, start] = [endedChildrenCpu(), performance.now()];
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  let megabytes = NaN;
  const watch = setInterval(
    () => (megabytes = Math.max(megabytes || 0, childrenMegabytes() || 0) || NaN),
    100,
  );
  const [output, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  clearInterval(watch);
  if (code !== 0) throw new Error(`${args.join(' ')} failed: ${errors}`);
  const wall = (performance.now() - start) / 1000;
  return { wall, cpu: endedChildrenCpu() - cpu, megabytes, result: JSON.parse(output) };
}

/** Seconds of wall time, and of CPU on the main threads of this process and its children. */
export async function measureCall(work) {
  const [cpu, start] = [mainThreadCpu(), performance.now()];
  const result = await work();
  return { wall: (performance.now() - start) / 1000, cpu: mainThreadCpu() - cpu, result };
}

/** The longest that this process's event loop stood still during `work`, and the most CPU it used in one such gap. */
export async function measureStall(work) {
  const now = () => ({ wall: performance.now() / 1000, cpu: parseInt(proc('self/schedstat')) / 1e9 });
  const longest = { wall: 0, cpu: 0 };
  let last = now();
  const tick = () => {
    const next = now();
    for (const clock of ['wall', 'cpu']) longest[clock] = Math.max(longest[clock], next[clock] - last[clock]);
    last = next;
  };
  const timer = setInterval(tick, 2);
  await work();
  tick();
  clearInterval(timer);
  return longest;
}

const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
};

export const typical = (runs) => ({
  wall: median(runs.map(({ wall }) => wall)),
  cpu: median(runs.map(({ cpu }) => cpu)),
});

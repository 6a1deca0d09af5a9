import type { Profiler } from 'node:inspector';

export interface ProbeReport {
  since: number;
  stalls: { at: number; from: number; to: number; cpu: number }[];
  profile: Profiler.Profile;
}

const isOurFile = (url: string) => /[\\/]dist[\\/](extension(-\w+)?|library-[\w-]+)\.js$/.test(url);
const isBuiltIn = (url: string) => /[\\/]vscode[\\/]extensions[\\/]/.test(url);

/**
 * Divides each stall's CPU time by the profiler's samples in it. A sample is Fixwright's if its code is anywhere on
 * the stack. Garbage collection is shared out like the rest, and a stall with no other sample counts as Fixwright's.
 */
export function attribute({ stalls, profile }: ProbeReport) {
  const nodes = new Map(profile.nodes.map((node) => [node.id, node]));
  const ours = new Map<number, string>();
  const mark = (id: number, caller?: string) => {
    const { callFrame, children = [] } = nodes.get(id);
    const name =
      isOurFile(callFrame.url) && !isBuiltIn(callFrame.url)
        ? callFrame.functionName || caller || 'loading'
        : caller;
    if (name) ours.set(id, name);
    for (const child of children) mark(child, name);
  };
  mark(profile.nodes[0].id);

  let time = profile.startTime;
  const samples = profile.samples
    .map((id, index) => ({ id, time: (time += profile.timeDeltas[index]) }))
    .filter(({ id }) => !/^\((idle|program|garbage collector)\)$/.test(nodes.get(id).callFrame.functionName));
  return stalls.map(({ at, from, to, cpu }) => {
    const within = samples.filter((sample) => sample.time > from && sample.time <= to);
    const names = within.flatMap(({ id }) => ours.get(id) ?? []);
    const share = within.length > 0 ? names.length / within.length : 1;
    const [busiest] = [...Map.groupBy(names, (name) => name)].sort((a, b) => b[1].length - a[1].length);
    return { at, cpu, ours: cpu * share, busiest: busiest?.[0] };
  });
}

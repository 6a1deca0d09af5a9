// Runs in the extension host beside Fixwright. It notes each time that the event loop was late, and profiles the
// host, so that each stall can be traced to an extension. It writes both down when the benchmark asks.
const { existsSync, renameSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { Session } = process.getBuiltinModule('node:inspector');

const TICK_MILLISECONDS = 2;
const WORTH_NOTING_MILLISECONDS = 5;
const REPORT = process.env.PROBE_REPORT;

function now() {
  const { user, system } = process.threadCpuUsage();
  // The profiler counts microseconds on this clock too.
  return { microseconds: Number(process.hrtime.bigint() / 1000n), cpu: (user + system) / 1000 };
}

exports.activate = () => {
  const profiler = new Session();
  profiler.connect();
  profiler.post('Profiler.enable');
  profiler.post('Profiler.setSamplingInterval', { interval: 4000 });
  profiler.post('Profiler.start');

  const stalls = [];
  const since = Date.now();
  let last = now();
  const ticks = setInterval(() => {
    const next = now();
    const cpu = next.cpu - last.cpu;
    if (cpu >= WORTH_NOTING_MILLISECONDS)
      stalls.push({ at: Date.now(), from: last.microseconds, to: next.microseconds, cpu });
    last = next;
  }, TICK_MILLISECONDS);

  const waiting = setInterval(() => {
    if (!existsSync(`${REPORT}.wanted`)) return;
    [ticks, waiting].forEach(clearInterval);
    profiler.post('Profiler.stop', (_error, { profile }) => {
      writeFileSync(`${REPORT}.part`, JSON.stringify({ since, stalls, profile }));
      renameSync(`${REPORT}.part`, REPORT);
    });
  }, 500);
};

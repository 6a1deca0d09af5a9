// Runs in the extension host beside Fixwright, and writes down each time that its event loop was late.
const { appendFileSync } = process.getBuiltinModule('node:fs');

const TICK_MILLISECONDS = 2;
const WORTH_NOTING_MILLISECONDS = 5;

function now() {
  const { user, system } = process.threadCpuUsage();
  return { clock: Date.now(), cpu: (user + system) / 1000 };
}

exports.activate = () => {
  let last = now();
  setInterval(() => {
    const { clock, cpu } = now();
    const stall = {
      end: clock,
      clock: clock - last.clock - TICK_MILLISECONDS,
      cpu: Math.round(cpu - last.cpu),
    };
    if (stall.clock >= WORTH_NOTING_MILLISECONDS)
      appendFileSync(process.env.STALLS_FILE, `${JSON.stringify(stall)}\n`);
    last = now();
  }, TICK_MILLISECONDS);
};

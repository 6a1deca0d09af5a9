// Runs in the extension host beside Fixwright, and writes down each time that its event loop was late.
const { appendFileSync } = process.getBuiltinModule('node:fs');

const TICK_MILLISECONDS = 2;
const WORTH_NOTING_MILLISECONDS = 5;

exports.activate = () => {
  let last = Date.now();
  setInterval(() => {
    const milliseconds = Date.now() - last - TICK_MILLISECONDS;
    if (milliseconds >= WORTH_NOTING_MILLISECONDS)
      appendFileSync(process.env.STALLS_FILE, `${JSON.stringify({ start: last, milliseconds })}\n`);
    last = Date.now();
  }, TICK_MILLISECONDS);
};

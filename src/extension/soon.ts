/** A function that runs `work` after a pause. Calls that come meanwhile are served by that one run. */
export function soon(milliseconds: number, work: () => unknown) {
  let timer: NodeJS.Timeout | undefined;
  const dispose = () => {
    clearTimeout(timer);
    timer = undefined;
  };
  const ask = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      work();
    }, milliseconds);
  };
  return Object.assign(ask, { dispose });
}

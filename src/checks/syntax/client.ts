import { startChild, type Child } from '../../platform/child';
import type { SyntaxService } from './process';

const IDLE_MILLISECONDS = 20_000;

interface Running {
  child: Child<SyntaxService>;
  calls: number;
  timer?: NodeJS.Timeout;
}

let running: Running | undefined;

function start(): Running {
  const child = startChild<SyntaxService>('syntax-process.js', {}, { title: 'The process that reads code' });
  void child.ended.then(() => running?.child === child && (running = undefined));
  return { child, calls: 0 };
}

/** Calls the process that reads code, which stays for a while after its last call. */
export async function withSyntax<Result>(
  work: (remote: Child<SyntaxService>['remote']) => Promise<Result>,
): Promise<Result> {
  const own = (running ??= start());
  clearTimeout(own.timer);
  own.child.setIdle(false);
  own.calls++;
  try {
    return await work(own.child.remote);
  } finally {
    if (--own.calls === 0) {
      own.child.setIdle(true);
      own.timer = setTimeout(() => {
        if (running === own) running = undefined;
        void own.child.stop();
      }, IDLE_MILLISECONDS).unref();
    }
  }
}

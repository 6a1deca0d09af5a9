import { parentPort } from 'node:worker_threads';
import { analyse, type Request } from './analyse';

// Answers go out in the order asked. A failure ends the thread, which its owner hears of.
let last = Promise.resolve();
parentPort?.on('message', (request: Request) => {
  last = last.then(async () => parentPort?.postMessage(await analyse(request)));
});

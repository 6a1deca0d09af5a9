import { startModelServer } from '../support/model-server';
import { nameOf, script, type PromptName } from '../support/script';

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

/** A stand-in server whose script can be changed, since one editor serves many tests. */
export async function startScriptedModel(options: Parameters<typeof startModelServer>[0] = {}) {
  let reply: ReturnType<typeof script>;
  const server = await startModelServer({ ...options, reply: (request) => reply(request) });
  return Object.assign(server, {
    /** Also forgets the requests so far. */
    play(...parameters: Parameters<typeof script>) {
      reply = script(...parameters);
      server.requests.length = 0;
    },
    asked: (name: PromptName) => server.requests.filter((request) => nameOf(request) === name),
  });
}

import { ZodError } from 'zod';
import { badInput, failure, ProblemError } from '../../domain/problem';
import { connectionFailure } from '../http';
import type { Endpoint } from '../servers';
import { OVERFLOW, withRecovery } from './recovery';
import { ServerError, WebPage } from './server-error';

const KEPT_SERVER_WORDS = 300;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)|CERT_UNTRUSTED/;

/** "terminated" is the word of `fetch` for a body that breaks off; a client may wrap that error. */
const brokeOff = (error: unknown): boolean =>
  error instanceof Error && (error.message === 'terminated' || brokeOff(error.cause));

/** Turns whatever a call to a server threw into a problem with a remedy. The key is never in it. */
export function serverProblem(endpoint: Endpoint, error: unknown, model: string | undefined): ProblemError {
  if (error instanceof ProblemError) return error;
  return withRecovery(describe(endpoint, error, model), endpoint.name, error);
}

function describe(endpoint: Endpoint, error: unknown, model: string | undefined): ProblemError {
  const { name: provider, url, kind, key } = endpoint;
  const status = error instanceof ServerError ? error.status : undefined;
  const server = `"${provider}" at ${url}`;
  const raw = error instanceof Error ? error.message : String(error);
  const words = (key ? raw.replaceAll(key, '[key]') : raw).slice(0, KEPT_SERVER_WORDS);
  const chooseModel = { action: 'chooseModel' } as const;

  if (error instanceof WebPage)
    return failure(
      `${server} answers with a web page, not as a model server. Check its address, and any proxy or sign-in page in front of it.`,
    );
  const reason = connectionFailure(error);
  if (reason && UNTRUSTED.test(reason))
    return failure(
      `The certificate of ${server} is not trusted (${reason}). Add its root certificate, or your proxy's, to the system's, or name its file in NODE_EXTRA_CA_CERTS.`,
    );
  if (reason && brokeOff(error))
    return failure(
      `${server} stopped in the middle of its reply (${reason}). Retry; if it happens again, ${endpoint.hosted ? 'check the network and proxy' : 'read its log, as it may be out of memory'}.`,
      chooseModel,
    );
  if (reason && endpoint.hosted)
    return failure(
      `Cannot reach ${server} (${reason}). Check the network and proxy, then retry.`,
      chooseModel,
    );
  if (reason) {
    const verb = reason === 'ECONNREFUSED' ? 'Start it' : 'If it is not running, start it';
    const start = kind === 'ollama' ? `${verb} with "ollama serve"` : verb;
    return failure(`Cannot reach ${server} (${reason}). ${start}, or choose another model.`, {
      action: 'startServer',
      provider,
    });
  }
  // Servers quote parts of a key that they refuse, so their words are left out.
  if (status === 401 || status === 403)
    return badInput(`${server} ${key ? 'refused the key' : 'needs a key'} (${status}). Set a valid key.`, {
      action: 'setKey',
      provider,
    });
  // Ollama's own 404 mentions the model; any other is for the path.
  const isWrongPath = status === 404 && kind === 'ollama' && !/model/i.test(words);
  if (isWrongPath || error instanceof ZodError || error instanceof SyntaxError)
    return failure(`${server} does not answer like a server of kind "${kind}". Check its address and kind.`);
  if (status === 404 && model && kind === 'ollama')
    return badInput(`${server} does not have the model ${model}. Download it with "ollama pull ${model}".`, {
      action: 'installModel',
      model: `${provider}:${model}`,
    });
  if (status === 404 && model)
    return badInput(
      `${server} has no model named ${model}. Choose one that it has, or check its address.`,
      chooseModel,
    );
  if (status === 413 || OVERFLOW.test(words) || (status === 400 && /context|too long/i.test(words)))
    return failure(
      `The prompt does not fit the window of ${provider}:${model ?? ''}. Set its actual context window in the "profiles" setting, or choose another model. The server said: ${words}`,
      chooseModel,
    );
  if (status === 429)
    return failure(`${server} is at a rate or spending limit. Retry later. It said: ${words}`, chooseModel);
  return failure(
    `${server} failed${status ? ` (${status})` : ''}. Retry, or choose another model. It said: ${words}`,
    chooseModel,
  );
}

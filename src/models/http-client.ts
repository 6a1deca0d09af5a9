import { Agent, EnvHttpProxyAgent, fetch, type Dispatcher, type RequestInit } from 'undici';

// A local model sends no headers until it has read the prompt, which can take longer than the usual
// 300 seconds. VS Code's global fetch ignores these options, so requests go through undici's own.
const patient = { headersTimeout: 0, bodyTimeout: 0 };
let direct: Dispatcher | undefined;
let proxied: Dispatcher | undefined;

export function send(url: string, init: RequestInit, { useProxy }: { useProxy: boolean }) {
  const dispatcher = useProxy
    ? (proxied ??= new EnvHttpProxyAgent(patient))
    : (direct ??= new Agent(patient));
  return fetch(url, { ...init, dispatcher });
}

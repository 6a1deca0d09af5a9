import type { SecureContext } from 'node:tls';
import { Agent, EnvHttpProxyAgent, fetch, type Dispatcher, type RequestInit } from 'undici';
import { systemTrust } from './certificates';
import type { ProxySettings } from './http';

// A local model sends no headers until it has read the prompt, which can take longer than the usual
// 300 seconds. VS Code's global fetch ignores these options, so requests go through undici's own.
const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };
const dispatchers = new Map<string, Dispatcher>();
let trust: SecureContext | undefined;

function dispatcherFor(secure: boolean, proxy: ProxySettings | undefined): Dispatcher {
  // Reading the certificates takes time, which a plain connection to a local server is spared.
  const tls = secure ? { secureContext: (trust ??= systemTrust()) } : {};
  const options = { ...noTimeouts, connect: tls };
  if (!proxy) return new Agent(options);
  const { url, exceptions } = proxy;
  const tunnel = { requestTls: tls, proxyTls: tls };
  return new EnvHttpProxyAgent({
    ...options,
    ...tunnel,
    httpProxy: url,
    httpsProxy: url,
    noProxy: exceptions,
  });
}

/** With no `proxy` the connection is direct. What it leaves out is read from the environment. */
export function send(url: string, init: RequestInit, proxy: ProxySettings | undefined) {
  const secure = !!proxy || url.startsWith('https:');
  const key = JSON.stringify([secure, proxy]);
  const dispatcher = dispatchers.get(key) ?? dispatcherFor(secure, proxy);
  dispatchers.set(key, dispatcher);
  return fetch(url, { ...init, dispatcher });
}

import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, expect } from 'vitest';

// Each test file gets its own home and git configuration, so none touches the developer's.
const scratch = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'fixwright-test-')));
const gitConfig = path.join(scratch, 'gitconfig');
writeFileSync(gitConfig, '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n');

process.env.FIXWRIGHT_TEST_SCRATCH = scratch;
process.env.FIXWRIGHT_HOME = path.join(scratch, 'home');
// The tests start the same bundles hundreds of times.
process.env.NODE_COMPILE_CACHE = path.join(os.tmpdir(), 'fixwright-compiled');
process.env.GIT_CONFIG_GLOBAL = gitConfig;
for (const name of ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'HF_TOKEN']) delete process.env[name];
for (const name of Object.keys(process.env))
  if (/^(GH_TOKEN|GITHUB_(TOKEN|SERVER_URL))$|^(GITLAB|GITEA|FORGEJO)_/.test(name)) delete process.env[name];

// Every default address leads to a server that hangs up. Only the tests of real models may reach the hub.
const refusing = net.createServer((socket) => socket.once('data', () => socket.resetAndDestroy())).unref();
await once(refusing.listen(0, '127.0.0.1'), 'listening');
const addresses = ['OLLAMA_HOST', 'ANTHROPIC_BASE_URL', 'OPENAI_BASE_URL', 'GITHUB_API_URL'];
addresses.push('LMSTUDIO_BASE_URL', 'FIXWRIGHT_STACKEXCHANGE_URL');
if (!expect.getState().testPath?.endsWith('.real.ts')) addresses.push('HF_ENDPOINT');
for (const name of addresses) process.env[name] = `http://127.0.0.1:${refusing.address().port}`;
afterAll(() => void refusing.close());

fc.configureGlobal({ seed: 20261225 });

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

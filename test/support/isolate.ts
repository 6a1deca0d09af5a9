import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// Each test file gets its own home and git configuration, so none touches the developer's.
const scratch = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'fixwright-test-')));
const gitConfig = path.join(scratch, 'gitconfig');
writeFileSync(gitConfig, '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n');

process.env.FIXWRIGHT_TEST_SCRATCH = scratch;
process.env.FIXWRIGHT_HOME = path.join(scratch, 'home');
process.env.GIT_CONFIG_GLOBAL = gitConfig;
for (const name of ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'HF_TOKEN']) delete process.env[name];

fc.configureGlobal({ seed: 20261225 });

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

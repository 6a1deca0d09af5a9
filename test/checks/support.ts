import { randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { detectChecks } from '../../src/checks/detect';
import { Prover } from '../../src/checks/prover';
import { Proof } from '../../src/domain/proof/proof';
import { Worktree } from '../../src/git/worktree';
import { makeRepository, scratchFolder, writeFiles } from '../support/repository';
import { findTool, sharedHome } from '../support/tools';

// The one tool whose package is not named after its program.
process.env.PATH += path.delimiter + path.join(sharedHome, '..', 'bubblewrap', 'bin');

/** Whether a program is there; it is then on the PATH that checks get. */
export function useTool(name: string) {
  const found = findTool(name);
  if (found) process.env.PATH += path.delimiter + path.dirname(found);
  return found;
}

export const nodeProject = (test = 'node --test', more = {}) => ({
  'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test }, ...more }),
});

export const nodeTest = (body: string, imports = "import { add } from '../src/add.js';") =>
  `import assert from 'node:assert';\nimport { test } from 'node:test';\n${imports}\n${body}\n`;

export function link(target: string, at: string) {
  mkdirSync(path.dirname(at), { recursive: true });
  symlinkSync(target, at, 'junction');
}

/** A repository and a prover for it. `prepare` adds what is not committed. */
export async function project(files, { prepare = undefined } = {}) {
  const repository = makeRepository(files);
  prepare?.(repository.root);
  const base = repository.git('rev-parse', 'HEAD');
  const checks = await detectChecks(repository.root, base);
  const stateFolder = scratchFolder('state-');

  /** A commit made without touching the checkout. A null deletes the file. */
  const editing = path.join(scratchFolder('editing-'), 'tree');
  repository.git('worktree', 'add', '-q', '--detach', editing);
  const commit = (changes, parent = base) => {
    const git = (...words: string[]) => repository.git('-C', editing, ...words);
    git('checkout', '-q', '--detach', parent);
    for (const [name, text] of Object.entries(changes)) {
      if (text === null) git('rm', '-q', name);
      else writeFiles(editing, { [name]: text });
    }
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'Change');
    return git('rev-parse', 'HEAD');
  };

  const job = (signal = new AbortController().signal) => {
    const id = randomUUID();
    const worktree = new Worktree(repository.root, path.join(scratchFolder('job-'), 'work tree'), {
      id,
      branch: `job-${id}`,
    });
    const runs = [];
    const activities = [];
    const prover = new Prover({
      checks,
      checkout: repository.root,
      worktree,
      stateFolder,
      signal,
      onActivity: (label) => activities.push(label),
      onRun: (run) => runs.push(run),
    });
    const prove = async (head: string, more = {}) => {
      const { proof, failures, reproductionBreaks } = await prover.prove({
        base,
        head,
        relatedTests: [],
        fullSuite: false,
        ...more,
      });
      const parts = Object.fromEntries(Proof.parse(proof).tests.map((test) => [test.name, test.part]));
      return { ...proof, parts, failures, reproductionBreaks };
    };
    /** Commits the tests and judges them. */
    const reproduce = async (tests, text = 'The sum is wrong', feature = false) => {
      const [at, paths] = [commit(tests), Object.keys(tests)];
      const outcome = await prover.reproduce(base, at, paths, { text, feature });
      return { ...outcome, reproduction: { source: 'tester', commit: at, paths, tests: outcome.tests } };
    };
    return { worktree, runs, activities, prover, prove, reproduce };
  };
  return { repository, base, checks, commit, job, ...job() };
}

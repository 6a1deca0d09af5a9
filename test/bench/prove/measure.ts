import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { failure } from '../../../src/domain/problem';
import type { Proof } from '../../../src/domain/proof/proof';
import { Measurement } from '../../../src/domain/proof/strength';
import { openTestChanges, withAccepted } from '../../../src/domain/proof/verdict';
import { git } from '../../../src/git/run';
import type { Case } from './cases';
import { checkOut, commitWithBreak, commitWithoutFix, commitWithPatch } from './checkout';
import { developerEnvironment, runCommand } from './commands';
import { timeDeveloper } from './developer';
import { prove } from './prove';
import type { Measure, Result } from './results';
import { rankWithExecution } from './strength';

export interface Bench {
  cli: string;
  repos: string;
  work: string;
  /** The longest that any one command may take. */
  milliseconds: number;
}

/** A repository's cases share a home. One that has seen this case would answer from its cache, so it is never timed. */
async function homeFor(work: string, { repo, id }: Case, timed: boolean): Promise<string> {
  for (let number = 1; ; number++) {
    const home = path.join(work, 'homes', `${repo}-${number}`);
    const seen = `${home}.${id}.seen`;
    if (timed && existsSync(seen)) continue;
    await mkdir(home, { recursive: true });
    await writeFile(seen, '');
    return home;
  }
}

function needsOnlyAcceptance(proof: Proof): boolean {
  const ids = openTestChanges(proof).map(({ id }) => id);
  return ids.length > 0 && withAccepted(proof, ids).result === 'proven';
}

/** Checks the case's commit out and yields each result as it comes. */
export async function* measure(one: Case, wanted: Measure[], bench: Bench): AsyncGenerator<Result> {
  const { id } = one;
  const { cli, milliseconds } = bench;
  const folder = path.join(bench.repos, one.repo);
  const saved = path.join(bench.work, 'proofs', id);
  await mkdir(saved, { recursive: true });
  const env = developerEnvironment(one.path);
  const place = (name: string) => ({ folder, env, log: path.join(saved, `${name}.log`) });
  const prepare = async (commands: string[]) => {
    for (const command of commands) {
      const { passed } = await runCommand(command, place('prepare'), { milliseconds });
      if (!passed) throw failure(`${command} failed. See ${place('prepare').log}.`);
    }
  };

  await checkOut(folder, one.commit);
  await prepare(one.prepare);
  const base = await git(folder, ['rev-parse', `${one.commit}^`]);
  const home = await homeFor(bench.work, one, wanted.includes('time'));
  const run = (name: string, head: string, acceptTestChanges = false, strength = false) => {
    const output = path.join(saved, `${name}.json`);
    return prove(place(name), { cli, home, base, head, acceptTestChanges, strength, milliseconds, output });
  };

  if (wanted.includes('proven') || wanted.includes('time')) {
    const { outcome, proof } = await run(wanted.includes('proven') ? 'proven' : 'time', one.commit);
    if (wanted.includes('proven')) {
      const second =
        proof && needsOnlyAcceptance(proof) ? await run('accepted', one.commit, true) : undefined;
      yield { id, measure: 'proven', outcome, accepted: second?.outcome };
    }
    if (wanted.includes('time') && proof) {
      await prepare(one.developer.warmUp);
      const developer = await timeDeveloper(one.developer, place('developer'), outcome.milliseconds);
      yield { id, measure: 'time', outcome, developer };
    } else if (!wanted.includes('proven')) throw failure(outcome.reason);
  }
  for (const name of (['strength', 'one-case'] as const).filter((some) => wanted.includes(some))) {
    const patch = name === 'one-case' && one.oneCase?.patch;
    const { outcome, proof } = await run(
      name,
      patch ? await commitWithPatch(folder, one, patch) : one.commit,
      true,
      true,
    );
    yield { id, measure: name, outcome, measured: Measurement.parse(proof ?? {}) };
  }
  if (wanted.includes('executed')) {
    const [started, { PATH }] = [Date.now(), process.env];
    process.env.PATH = env.PATH;
    const first = await rankWithExecution(folder, one.commit, home).finally(() => (process.env.PATH = PATH));
    const outcome = {
      result: 'unverified' as const,
      reason: JSON.stringify(first),
      milliseconds: Date.now() - started,
    };
    yield { id, measure: 'executed', outcome: { ...outcome, compiling: 0, disturbed: [] }, first };
  }
  if (wanted.includes('without-fix')) {
    const { outcome } = await run('without-fix', await commitWithoutFix(folder, one));
    yield { id, measure: 'without-fix', outcome };
  }
  if (wanted.includes('with-break') && one.break) {
    const { outcome } = await run('with-break', await commitWithBreak(folder, one, one.break));
    yield { id, measure: 'with-break', outcome };
  }
}

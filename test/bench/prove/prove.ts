import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { Proof } from '../../../src/domain/proof/proof';
import { stateOf } from './checkout';
import { runCommand, type Place } from './commands';
import { ownMegabytes } from './memory';
import type { Outcome } from './results';

export interface ProveOptions {
  cli: string;
  home: string;
  base: string;
  head: string;
  acceptTestChanges: boolean;
  strength?: boolean;
  milliseconds: number;
  /** Where its JSON is saved. */
  output: string;
}

async function readProof(file: string): Promise<Proof | undefined> {
  try {
    return z.object({ proof: Proof }).parse(JSON.parse(await readFile(file, 'utf8'))).proof;
  } catch {
    return undefined;
  }
}

/** Runs the command line on the checkout in `place`, as a user would. */
export async function prove(
  place: Place,
  options: ProveOptions,
): Promise<{ outcome: Outcome; proof?: Proof }> {
  const { cli, home, base, head, output } = options;
  const words = ['prove', '--repo', place.folder, '--base', base, '--head', head, '--yes', '--json'];
  if (options.acceptTestChanges) words.push('--accept-test-changes');
  if (options.strength) words.push('--strength');
  const before = await stateOf(place.folder);
  let peak = 0;
  const { milliseconds, stopped } = await runCommand(
    [process.execPath, cli, ...words],
    { ...place, env: { ...place.env, FIXWRIGHT_HOME: home } },
    {
      milliseconds: options.milliseconds,
      output,
      watch: (pid) => (peak = Math.max(peak, ownMegabytes(String(pid)))),
    },
  );
  const after = await stateOf(place.folder);
  const proof = await readProof(output);
  const compiling = (proof?.runs ?? [])
    .filter(({ purpose }) => purpose === 'build' || purpose === 'set-up')
    .reduce((sum, run) => sum + run.milliseconds, 0);
  const silence = stopped ? 'It was stopped at the time limit.' : 'It printed no proof.';
  return {
    proof,
    outcome: {
      result: proof?.result ?? 'error',
      reason: proof?.reason ?? `${silence} See ${output} and ${place.log}.`,
      milliseconds,
      compiling: Math.min(compiling, milliseconds),
      megabytes: Math.round(peak) || undefined,
      disturbed: Object.keys(before).filter((part) => before[part] !== after[part]),
    },
  };
}

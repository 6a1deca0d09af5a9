import { createReadStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { StepRole, type Chain } from '../../domain/chain/chain';
import { idFor } from '../../domain/chain/edits';
import { checkChain, describeChainProblems } from '../../domain/chain/problems';
import { badInput } from '../../domain/problem';
import { foldName } from '../../protocol/saved-chain';
import { parseJsonc } from '../../platform/jsonc';
import { readText } from '../../platform/read-text';
import { renameWhenFree } from '../../platform/rename';
import { newId } from '../../store/columns';

const MOST_BYTES = 1e6;
const DEFAULT_ROUNDS = 3;

/** A field that is null is absent. */
const Fields = z
  .record(z.string(), z.unknown())
  .transform((fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)));
const LooseRole = z.string().trim().toLowerCase().pipe(StepRole);

/** By hand, a step may be just its role, and needs no name. Roles and loops may be in any letter case. */
function completeSteps(written: unknown[]): unknown[] {
  const steps = written.map((step) => Fields.safeParse(step).data ?? { role: step });
  const taken = steps.map(({ id }) => id);
  const meant = (name: string) => {
    const ids = taken.filter((id) => typeof id === 'string').map((id) => id.trim());
    return ids.includes(name) ? name : (ids.find((id) => foldName(id) === foldName(name)) ?? name);
  };
  return steps.map((step) => {
    const role = LooseRole.safeParse(step.role).data;
    if (!role) return { id: step.role, ...step };
    const id = step.id ?? idFor(role, taken);
    taken.push(id);
    return { ...step, id, role, ...(typeof step.loopTo === 'string' && { loopTo: meant(step.loopTo) }) };
  });
}

/** The chain gets `name`, whatever it calls itself. */
export async function readChain(
  input: { name: string; bytes: AsyncIterable<Buffer> },
  name: string,
): Promise<Chain> {
  const options = { name: input.name, maxBytes: MOST_BYTES, ifTooLarge: 'Shorten its prompts.' };
  const fields = Fields.safeParse(parseJsonc(await readText(input.bytes, options), input.name)).data ?? {};
  const steps = Array.isArray(fields.steps) ? completeSteps(fields.steps.slice(0, 100)) : fields.steps;
  const { chain, problems } = checkChain({ maxRounds: DEFAULT_ROUNDS, ...fields, steps, name });
  if (!chain) throw badInput(`${input.name} is not a valid chain. ${describeChainProblems(problems)}`);
  return chain;
}

export async function readChainFile(file: string, name: string): Promise<Chain> {
  // A repository's link could lead to a device, which would never end.
  if (!(await stat(file)).isFile()) throw badInput(`${file} is not a file. Remove or rename it.`);
  return readChain({ name: file, bytes: createReadStream(file) }, name);
}

export const chainFileText = ({ maxRounds, maxCandidates, steps }: Chain) =>
  `${JSON.stringify({ maxRounds, maxCandidates, steps }, null, 2)}\n`;

/** Another window may start a job meanwhile, so the file is replaced in one move. */
export async function writeChainFile(file: string, chain: Chain): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  const unfinished = `${file}.${newId(4)}`;
  await writeFile(unfinished, chainFileText(chain));
  await renameWhenFree(unfinished, file);
}

import { mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { StepRole, type Chain } from '../../domain/chain';
import { idFor } from '../../domain/chain-edits';
import { checkChain, describeFaults } from '../../domain/chain-faults';
import { badInput } from '../../domain/problem';
import { foldName } from '../../domain/saved-chain';
import { newId } from '../../store/columns';

const MOST_KILOBYTES = 256;
const USUAL_ROUNDS = 3;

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

/** Reads the chain in `file`, which gets `name` whatever it calls itself. */
export async function readChainFile(file: string, name: string): Promise<Chain> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile()) throw badInput(`There is no file ${file}.`);
  if (found.size > MOST_KILOBYTES * 1024)
    throw badInput(`${file} is over ${MOST_KILOBYTES} KB, which no chain needs.`);
  const text = new TextDecoder().decode(await readFile(file));
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw badInput(
      `${file} is not valid UTF-8 JSON: ${printParseErrorCode(errors[0].error)} on line ${line}.`,
    );
  }
  const fields = Fields.safeParse(value).data ?? {};
  const steps = Array.isArray(fields.steps) ? completeSteps(fields.steps.slice(0, 100)) : fields.steps;
  const { chain, faults } = checkChain({ maxRounds: USUAL_ROUNDS, ...fields, steps, name });
  if (!chain) throw badInput(`${file} is not a valid chain. ${describeFaults(faults)}`);
  return chain;
}

export const chainFileText = ({ maxRounds, maxCandidates, steps }: Chain) =>
  `${JSON.stringify({ maxRounds, maxCandidates, steps }, null, 2)}\n`;

/** Another window may start a job meanwhile, so the file is replaced in one move. */
export async function writeChainFile(file: string, chain: Chain): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  const unfinished = `${file}.${newId(4)}`;
  await writeFile(unfinished, chainFileText(chain));
  await rename(unfinished, file);
}

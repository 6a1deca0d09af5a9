import path from 'node:path';
import {
  addChain,
  findChain,
  listChains,
  removeChain,
  resetChain,
  savedChain,
  updateChain,
  type ChainScope,
} from '../../app/chains/chains';
import { describeDependents } from '../../app/chains/dependents';
import { readChain } from '../../app/chains/file';
import { checkDefined } from '../../app/jobs/start';
import { isReadOnly, type Chain, type Step } from '../../domain/chain/chain';
import { badInput } from '../../domain/problem';
import { foldName, SOURCE_LABELS } from '../../protocol/saved-chain';
import { findRepository } from '../../git/repository';
import { withHost, type CommonOptions } from '../host';
import { withProject } from '../project';
import { openInput } from '../read-issue';
import type { Result } from '../result';
import { lines, say } from '../terminal';

const withPlace = (options: CommonOptions, work: (place: ChainScope) => Promise<Result>) =>
  withHost(options, async (host) =>
    work({ host, repository: await findRepository(path.resolve(options.repo)) }),
  );

function describeStep(step: Step, index: number): string[] {
  const { id, role, model, loopTo, timeoutMinutes, prompt = '' } = step;
  const facts = [
    role,
    model,
    role !== 'verify' && isReadOnly(step) && 'read-only',
    timeoutMinutes && `${timeoutMinutes} min`,
    loopTo && `loops to ${loopTo}`,
  ];
  const quoted = prompt.split(/\r?\n/).filter(Boolean);
  return [
    `${index + 1}. ${id}: ${facts.filter(Boolean).join(', ')}`,
    ...quoted.map((line) => `   > ${line}`),
  ];
}

const shown = (chain: Chain, heading: string): Result => ({
  json: chain,
  text: lines([heading, ...chain.steps.flatMap(describeStep), `Rounds: ${chain.maxRounds} at most`]),
});

async function showSaved(place: ChainScope, name: string): Promise<Result> {
  const { source, file } = await savedChain(place, name);
  const chain = await findChain(place, name);
  return shown(chain, `${chain.name} (${SOURCE_LABELS[source]})${file ? `: ${file}` : ''}`);
}

export const list = (options: CommonOptions) =>
  withPlace(options, async (place) => {
    const saved = await listChains(place);
    for (const { problem } of saved) if (problem) say(problem);
    const usable = saved.flatMap(({ chain, source }) => (chain ? [{ ...chain, source }] : []));
    const width = Math.max(...usable.map(({ name }) => name.length));
    return {
      json: usable.map(({ name, steps }) => ({ name, steps: steps.map(({ role }) => ({ role })) })),
      text: lines(
        usable.map(
          ({ name, steps, source }) =>
            `${name.padEnd(width)}  ${steps.map(({ role }) => role).join(', ')}  (${SOURCE_LABELS[source]})`,
        ),
      ),
    };
  });

export const show = (name: string, options: CommonOptions) =>
  withPlace(options, (place) => showSaved(place, name));

export const check = (file: string, options: CommonOptions) =>
  withHost(options, async (host) => {
    const chain = await readChain(openInput(file), 'unsaved');
    await checkDefined(host, chain);
    return shown(chain, 'The chain is valid.');
  });

interface SaveOptions extends CommonOptions {
  file?: string;
  copy?: string;
  inRepository?: boolean;
  replace?: boolean;
}

export const save = (given: string, options: SaveOptions) =>
  withPlace(options, async (place) => {
    const { file, copy, inRepository, replace } = options;
    const name = foldName(given);
    if (file === undefined && copy === undefined)
      throw badInput('Give the chain with --file FILE or --copy CHAIN.');
    const source = file === undefined ? await findChain(place, copy) : await readChain(openInput(file), name);
    const chain = { ...source, name };
    await (replace
      ? updateChain(place, chain)
      : addChain(place, chain, inRepository ? 'repository' : 'user'));
    return showSaved(place, name);
  });

export const reset = (name: string, options: CommonOptions) =>
  withPlace(options, async (place) => {
    await resetChain(place, name);
    return showSaved(place, name);
  });

export const remove = (name: string, options: CommonOptions) =>
  withProject(options, async (project) => {
    await removeChain(project, name);
    for (const warning of describeDependents(project, name)) say(warning);
    return { json: { name: foldName(name) }, text: lines([`Removed the chain "${name}".`]) };
  });

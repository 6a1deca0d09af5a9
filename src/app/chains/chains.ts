import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_CHAIN, type Chain } from '../../domain/chain/chain';
import { checkChain, describeChainProblems } from '../../domain/chain/problems';
import { presetNamed, PRESETS } from '../../domain/chain/presets';
import { badInput, problemOf } from '../../domain/problem';
import { compareText } from '../../domain/text-search';
import { foldName, type ChainHome, type SavedChain } from '../../protocol/saved-chain';
import { resolvePath } from '../../edits/files';
import type { Host } from '../project';
import { chainFileText, readChainFile, writeChainFile } from './file';

export interface ChainScope {
  host: Host;
  repository: { root: string };
}

const REPOSITORY_FOLDER = '.fixwright/chains';

const chainFolder = ({ host, repository }: ChainScope, home: ChainHome) =>
  home === 'user' ? path.join(host.home, 'chains') : path.join(repository.root, REPOSITORY_FOLDER);

/** An embedded model's name is a file to load or a download, which is not for a repository to choose. */
function checkAllowedIn(home: SavedChain['source'], chain: Chain): Chain {
  const step = chain.steps.find(({ model }) => model?.startsWith('embedded:'));
  if (home !== 'repository' || !step) return chain;
  throw badInput(
    `Step "${step.id}" of "${chain.name}" names an embedded model, which a chain in the repository cannot. Leave the step its role’s model.`,
  );
}

const byName = (one: string, other: string) => compareText(path.parse(one).name, path.parse(other).name);

async function savedIn(scope: ChainScope, source: ChainHome): Promise<SavedChain[]> {
  const folder = chainFolder(scope, source);
  const entries = await readdir(folder).catch(() => []);
  const saved: SavedChain[] = [];
  for (const entry of entries
    .filter((one) => /^[^.].*\.json$/i.test(one))
    .sort()
    .sort(byName)) {
    const found = { name: foldName(path.parse(entry).name), source, file: path.join(folder, entry) };
    try {
      saved.push({ ...found, chain: checkAllowedIn(source, await readChainFile(found.file, found.name)) });
    } catch (error) {
      saved.push({ ...found, problem: problemOf(error).message });
    }
  }
  return saved;
}

/**
 * The presets, the user's chains, then the repository's. Where two share a name the first counts,
 * so a repository can never change what a name that the user relies on does.
 */
export async function listChains(scope: ChainScope): Promise<SavedChain[]> {
  const [own, shared] = await Promise.all([savedIn(scope, 'user'), savedIn(scope, 'repository')]);
  const presets = PRESETS.map(({ chain }): SavedChain => {
    const override = own.find(({ name }) => name === chain.name);
    return override ? { ...override, source: 'override' } : { name: chain.name, source: 'preset', chain };
  });
  const listed = [...presets, ...own.filter(({ name }) => !presetNamed(name)), ...shared];
  return listed.map((saved) => {
    if (listed.find(({ name }) => name === saved.name) === saved) return saved;
    const problem = `${saved.file ?? ''} is not used, because another chain is named "${saved.name}". Rename the file.`;
    return { ...saved, chain: undefined, problem };
  });
}

export async function savedChain(scope: ChainScope, name: string): Promise<SavedChain> {
  const listed = await listChains(scope);
  const saved = listed.find((one) => one.name === foldName(name));
  if (saved) return saved;
  const names = new Set(listed.map((one) => one.name));
  throw badInput(`There is no chain named "${name}". Use one of ${[...names].join(', ')}.`);
}

/** The chain with this name, ready to run; with none, the one that the settings choose. */
export async function findChain(scope: ChainScope, name = scope.host.settings().chain): Promise<Chain> {
  const { chain, source, problem = '' } = await savedChain(scope, name);
  if (!chain) throw badInput(source === 'override' ? `${problem} Correct it, or reset the chain.` : problem);
  const { candidates } = scope.host.settings();
  return chain.name === DEFAULT_CHAIN.name ? { ...chain, maxCandidates: candidates } : chain;
}

export function validChain(value: unknown): Chain {
  const { chain, problems } = checkChain(value);
  if (!chain) throw badInput(describeChainProblems(problems));
  return chain;
}

/** Saves a chain under a name that none has yet. */
export async function addChain(scope: ChainScope, value: unknown, home: ChainHome): Promise<void> {
  const chain = checkAllowedIn(home, validChain(value));
  if ((await listChains(scope)).some(({ name }) => name === chain.name))
    throw badInput(
      `There is a chain named "${chain.name}" already. Choose another name, or replace that one.`,
    );
  await writeChainFile(await writable(scope, home, `${chain.name}.json`), chain);
}

function haveSameContent(one: Chain, other: Chain): boolean {
  return isDeepStrictEqual(JSON.parse(chainFileText(one)), JSON.parse(chainFileText(other)));
}

/** Saves a change that was made to `base`. False, and nothing is saved, if the chain has changed since. */
export async function updateChainFrom(scope: ChainScope, base: Chain, chain: Chain): Promise<boolean> {
  const { chain: stored } = await savedChain(scope, chain.name);
  if (!stored || ![base, chain].some((one) => haveSameContent(one, stored))) return false;
  await updateChain(scope, chain);
  return true;
}

/** Saves a change to a chain. For a preset that is an override, which goes once it equals the preset again. */
export async function updateChain(scope: ChainScope, value: unknown): Promise<void> {
  const chain = validChain(value);
  const { source, file = `${chain.name}.json` } = await savedChain(scope, chain.name);
  const target = await writable(scope, source === 'repository' ? source : 'user', path.basename(file));
  const preset = presetNamed(chain.name)?.chain;
  if (preset && haveSameContent(preset, chain)) await rm(target, { force: true });
  else await writeChainFile(target, checkAllowedIn(source, chain));
}

export async function resetChain(scope: ChainScope, name: string): Promise<void> {
  const { source, file } = await savedChain(scope, name);
  if (source === 'user' || source === 'repository')
    throw badInput(`"${name}" is not a preset, so there is nothing to reset it to.`);
  if (file) await rm(file);
}

export async function removeChain(scope: ChainScope, name: string): Promise<void> {
  const { source, file = '' } = await savedChain(scope, name);
  if (source === 'preset' || source === 'override')
    throw badInput(`"${name}" is a preset, which can be reset but not removed.`);
  await rm(await writable(scope, source, path.basename(file)));
}

/** A repository's links must not lead a write out of it. */
async function writable(scope: ChainScope, home: ChainHome, fileName: string): Promise<string> {
  if (home === 'repository') await resolvePath(scope.repository.root, REPOSITORY_FOLDER);
  return path.join(chainFolder(scope, home), fileName);
}

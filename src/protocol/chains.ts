import { z } from 'zod';
import { Chain, Step } from '../domain/chain/chain';
import { ChatRole, ModelName } from '../domain/model';
import { SavedChain } from './saved-chain';

export const ChainsScreen = z.object({
  kind: z.literal('chains'),
  repository: z.string(),
  chains: z.array(SavedChain),
  selected: SavedChain,
  /** The chain of a job for which none is chosen. */
  defaultName: z.string(),
  /** What a step gets when it names no model. */
  roleModels: z.partialRecord(ChatRole, ModelName),
  /** The models and agents that are there now; absent until the providers have answered. */
  listed: z.array(ModelName).optional(),
});

const onSelected = { parameters: z.object({}), result: z.void() };

export const CHAIN_METHODS = {
  selectChain: { parameters: z.object({ name: z.string() }), result: z.void() },
  /** False: it no longer equals `base`, on which the edit was made, so nothing was saved. */
  saveChain: { parameters: z.object({ base: Chain, chain: Chain }), result: z.boolean() },
  /** No result: the user backed out. No model: the role's. */
  pickStepModel: {
    parameters: Step.pick({ role: true, model: true }),
    result: z.object({ model: ModelName.optional() }).optional(),
  },
  copyChain: onSelected,
  /** False: the user backed out. */
  resetChain: { ...onSelected, result: z.boolean() },
  removeChain: onSelected,
  openChainFile: onSelected,
  makeChainDefault: onSelected,
};

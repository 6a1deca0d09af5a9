import { z } from 'zod';
import { Chain } from '../domain/chain/chain';

export const ChainHome = z.enum(['user', 'repository']);
export type ChainHome = z.infer<typeof ChainHome>;

/** A chain as it is listed: it has a `chain`, or a `problem` if its file cannot be used. */
export const SavedChain = z.object({
  name: z.string(),
  /** `override` is a preset that the user has edited. */
  source: z.enum(['preset', 'override', ...ChainHome.options]),
  file: z.string().optional(),
  chain: Chain.optional(),
  problem: z.string().optional(),
});
export type SavedChain = z.infer<typeof SavedChain>;

export const SOURCE_LABELS: Record<SavedChain['source'], string> = {
  preset: 'preset',
  override: 'preset, edited',
  user: 'yours',
  repository: 'in the repository',
};

/** Names are the same in any letter case, as files are on Windows and macOS. */
export const foldName = (name: string) => name.trim().normalize().toLowerCase();

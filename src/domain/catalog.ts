import { z } from 'zod';
import { ModelName } from './model';
import { Problem } from './problem';

export const ListedModel = z.object({
  name: ModelName,
  use: z.enum(['chat', 'embedding']),
  /** Using it sends code to a machine outside the user's own network. */
  hosted: z.boolean(),
  /** A few words for a picker, such as its size. */
  detail: z.string().optional(),
  needsDownload: z.boolean().optional(),
});
export type ListedModel = z.infer<typeof ListedModel>;

/** What a provider offers right now, or why it cannot say. */
export const ProviderListing = z.object({
  provider: z.string(),
  kind: z.enum(['ollama', 'openai', 'anthropic', 'embedded', 'editor']),
  hosted: z.boolean(),
  models: z.array(ListedModel),
  problem: Problem.optional(),
});
export type ProviderListing = z.infer<typeof ProviderListing>;

/** One way to get a first model, described for the user. */
export const ModelChoice = z.object({
  source: z.enum(['editor', 'agent', 'local', 'key', 'download']),
  /** The model's name; for a key, its provider's. */
  id: z.string(),
  label: z.string(),
  description: z.string(),
  /** Says where the user's code goes. */
  detail: z.string(),
  /** The command that installs an agent's missing adapter. */
  install: z.string().optional(),
});
export type ModelChoice = z.infer<typeof ModelChoice>;

export const SOURCE_ICONS: Record<ModelChoice['source'], string> = {
  editor: 'sparkle',
  agent: 'terminal',
  local: 'vm',
  key: 'key',
  download: 'cloud-download',
};

/** A download that waits for the user's consent. */
export const PendingDownload = z.object({
  /** The model to install and use, which is not the one asked for when the hub refuses that. */
  name: z.union([z.literal('embedder'), ModelName]),
  title: z.string(),
  /** 0 when the size is not known before the download starts. */
  bytes: z.number(),
  licence: z.string(),
  note: z.string().optional(),
});
export type PendingDownload = z.infer<typeof PendingDownload>;

export interface InstallOptions {
  signal: AbortSignal;
  /** `done` and `total` are bytes, and start again with each label. */
  onProgress: (progress: { label: string; done: number; total: number }) => void;
}

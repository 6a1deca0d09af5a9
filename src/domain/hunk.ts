import { z } from 'zod';

/** One run of changed lines. Each line keeps its ending, so hunks rebuild a file byte for byte. */
export const Hunk = z.object({
  /** The same change at the same place of the same file always has the same id. */
  id: z.string(),
  path: z.string(),
  /** How many lines of the old file stand before it. */
  offset: z.int().min(0),
  removed: z.array(z.string()),
  added: z.array(z.string()),
});
export type Hunk = z.infer<typeof Hunk>;

/** A file's difference between two trees. A created or deleted file has exactly one hunk. */
export const FileChange = z.object({
  path: z.string(),
  action: z.enum(['change', 'create', 'delete']),
  before: z.string(),
  after: z.string(),
  hunks: z.array(Hunk),
});
export type FileChange = z.infer<typeof FileChange>;

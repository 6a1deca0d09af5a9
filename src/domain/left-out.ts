import { z } from 'zod';
import { listed } from './text';

/** Untracked files that are neither copied into git nor indexed. */
export const LeftOut = z.object({
  /** A file, a folder, or a folder's files of one kind, such as `logs/*.json`. */
  path: z.string(),
  reason: z.string(),
});
export type LeftOut = z.infer<typeof LeftOut>;

/** The notice for the user; none if nothing was left out. */
export function leftOutNotices(leftOut: readonly LeftOut[] = []): string[] {
  if (leftOut.length === 0) return [];
  const names = leftOut.map(({ path, reason }) => `${path} (${reason})`);
  return [
    `Untracked files were left out: ${listed(names, 5)}. Use "git add" to include them, or list them in .gitignore.`,
  ];
}

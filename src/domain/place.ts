import { z } from 'zod';

/** Lines of a file: the path is relative to the repository with `/`, the lines 1-based and inclusive. */
export const Place = z.object({
  path: z.string(),
  start: z.int().min(1),
  end: z.int().min(1),
});
export type Place = z.infer<typeof Place>;

import { z } from 'zod';

/** A repository on github.com or an Enterprise server. */
export const ForgeRepository = z.object({ host: z.string(), owner: z.string(), repo: z.string() });
export type ForgeRepository = z.infer<typeof ForgeRepository>;

export const fullName = ({ owner, repo }: ForgeRepository) => `${owner}/${repo}`;

/** GitHub ignores letter case in names. */
export const sameRepository = (a: ForgeRepository, b: ForgeRepository) =>
  `${a.host}/${fullName(a)}`.toLowerCase() === `${b.host}/${fullName(b)}`.toLowerCase();

import slugify from '@sindresorhus/slugify';
import { resolveCommit } from './repository';

const LONGEST_SLUG = 32;

/** Whole words of a title, for a branch's name. Empty if it has none in Latin letters. */
export const slugOf = (title: string) =>
  `${slugify(title.slice(0, 200), { decamelize: false })}-`.slice(0, LONGEST_SLUG).replace(/-[^-]*$/, '');

/** A short name that git and Windows accept; the job's id makes it unique. */
export async function branchFor(root: string, title: string, jobId: string): Promise<string> {
  // git cannot have both a branch "fixwright" and branches under "fixwright/".
  const prefix = (await resolveCommit(root, 'refs/heads/fixwright')) ? 'fixwright-' : 'fixwright/';
  return `${prefix}${slugOf(title) || 'issue'}-${jobId}`;
}

import slugify from '@sindresorhus/slugify';
import { resolveCommit } from './repository';

const LONGEST_SLUG = 32;

/** A short name that git and Windows accept; the job's id makes it unique. */
export async function branchFor(root: string, title: string, jobId: string): Promise<string> {
  const words = `${slugify(title.slice(0, 200), { decamelize: false })}-`;
  const slug = words.slice(0, LONGEST_SLUG).replace(/-[^-]*$/, '');
  // git cannot hold both a branch "fixwright" and branches under "fixwright/".
  const prefix = (await resolveCommit(root, 'refs/heads/fixwright')) ? 'fixwright-' : 'fixwright/';
  return `${prefix}${slug || 'issue'}-${jobId}`;
}

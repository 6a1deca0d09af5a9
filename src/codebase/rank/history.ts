import { git, gitFields } from '../../git/run';
import { countTerms } from '../words';

export interface History {
  /** Newest first, each with the number of terms in its subject. */
  commits: { paths: string[]; terms: number }[];
  commitsByTerm: Map<string, number[]>;
}

const MOST_COMMITS = 2000;
/** A wider commit is an import, a move or a reformatting. */
const MOST_PATHS = 20;

let latest: { head: string; history: History } | undefined;

/** The latest commits that lead to HEAD. A first commit says nothing about fixes, and is left out. */
export async function readHistory(root: string): Promise<History> {
  const head = await git(root, ['rev-parse', '--quiet', '--verify', 'HEAD'], { accept: [1, 128] });
  if (latest?.head !== head) latest = { head, history: historyOf(head ? await readLog(root, head) : []) };
  return latest.history;
}

async function readLog(root: string, head: string) {
  const which = [`-${MOST_COMMITS}`, '--min-parents=1', '--no-merges', head, '--'];
  const format = ['-z', '--no-renames', '--no-show-signature', '--name-only', '--format=/%s'];
  // A partial clone must not fetch for this. git then stops early, and what it printed will do.
  const options = { env: { GIT_NO_LAZY_FETCH: '1' }, accept: [128] };
  const log: { subject: string; paths: string[] }[] = [];
  for (const field of await gitFields(root, ['log', ...format, ...which], options)) {
    // No path starts with a slash.
    if (field.startsWith('/')) log.push({ subject: field.slice(1), paths: [] });
    else log.at(-1)?.paths.push(field.replace(/^\n/, ''));
  }
  return log.filter(({ paths }) => paths.length <= MOST_PATHS);
}

export function historyOf(log: { subject: string; paths: string[] }[]): History {
  const commitsByTerm = new Map<string, number[]>();
  const commits = log.map(({ subject, paths }, id) => {
    const terms = countTerms(subject);
    for (const term of terms.keys()) {
      if (!commitsByTerm.get(term)?.push(id)) commitsByTerm.set(term, [id]);
    }
    return { paths, terms: terms.size };
  });
  return { commits, commitsByTerm };
}

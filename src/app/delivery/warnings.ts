import type { DeliveryPreview, DeliveryRequest } from '../../domain/delivery';
import type { Job } from '../../domain/job/job';
import { badInput } from '../../domain/problem';
import { isSecretFile, redact } from '../../domain/redact';
import { listed } from '../../domain/text';
import { changedPaths, changesBetween } from '../../git/changes';
import { git } from '../../git/run';
import { keptTree, treeOnDisk } from '../jobs/kept-tree';

const MAX_NAMES = 200;
const MAX_FILES = 100;

export const NOTHING_TO_DELIVER = 'There is nothing to deliver: every hunk is rejected or already committed.';

export function checkTarget({ target: seen }: DeliveryRequest, { target }: DeliveryPreview): void {
  if (seen !== undefined && seen !== target)
    throw badInput(
      `The target is now ${target}, not ${seen}, so nothing was delivered. Check the new preview.`,
    );
}

/** Names such as `roundCents` and `round_cents`, and whatever is called; not the words of prose. */
const NAME = /\b(?:[a-zA-Z][a-z\d]{0,40}[A-Z_]\w{1,60}\b|[a-zA-Z]\w{2,60}(?=\())/g;

async function namesFound(root: string, names: string[], commit: string, paths: string[] = []) {
  if (names.length === 0) return new Set<string>();
  const search = ['grep', '-h', '-o', '-w', '-I', '-F', '--no-line-number', '--no-column', '--no-color'];
  const options = { input: names.join('\n'), env: { GIT_LITERAL_PATHSPECS: '1' }, accept: [1] };
  const found = await git(root, [...search, '-f', '-', commit, '--', ...paths], options);
  return new Set(found.split('\n').filter(Boolean));
}

/** Names that the change uses, that the user's own work in `paths` has, and that `onto` lacks. */
async function borrowedNames({ checkout, base }: Job, kept: string, onto: string, paths: string[]) {
  const changes = await changesBetween(checkout, base.commit, kept);
  const added = changes.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.added)).join('');
  const used = [...new Set(added.match(NAME))].slice(0, MAX_NAMES);
  const own = [...(await namesFound(checkout, used, base.commit, paths.slice(0, MAX_FILES)))];
  const present = await namesFound(checkout, own, onto);
  return own.filter((name) => !present.has(name));
}

/**
 * What the user had when the job began, that `onto` lacks and a delivery there leaves out. `since` is the last commit
 * of theirs that is delivered too.
 */
export async function ownWork(job: Job, kept: string, onto: string, since: string) {
  const { checkout, base } = job;
  const [own, differing] = await Promise.all([
    changedPaths(checkout, since, base.commit),
    changedPaths(checkout, onto, base.commit),
  ]);
  const missing = new Set(differing);
  const paths = own.filter((path) => missing.has(path));
  return { paths, borrowed: paths.length > 0 ? await borrowedNames(job, kept, onto, paths) : [] };
}
export type OwnWork = Awaited<ReturnType<typeof ownWork>>;

/** `kind` is what the user's own work is: "uncommitted", or "uncommitted or unpushed". */
export function explainConflicts(conflicts: string[], own: OwnWork, kind: string, target: string): string[] {
  const theirs = conflicts.filter((path) => own.paths.includes(path));
  const others = conflicts.filter((path) => !theirs.includes(path));
  return [
    theirs.length > 0 &&
      `The fix builds on your ${kind} work in ${listed(theirs)}, which is never delivered. Add that work to ${target} first.`,
    others.length > 0 &&
      `The change conflicts with ${target} in ${listed(others)}. Reject those hunks, or start a new job.`,
  ].filter((sentence) => sentence !== false);
}

export function ownWorkWarnings({ paths, borrowed }: OwnWork, kind: string): string[] {
  return [
    borrowed.length > 0 && `The fix depends on your ${kind} work, which defines ${listed(borrowed)}.`,
    paths.length > 0 &&
      `Your ${kind} work in ${listed(paths)} is not included, although the job started with it.`,
  ].filter((sentence) => sentence !== false);
}

export async function editWarnings(job: Job, { accepted, kept }: { accepted: string; kept: string }) {
  const { checkout, base } = job;
  if (accepted === base.commit) return [];
  const { tree } = await keptTree(job, await treeOnDisk(checkout));
  const differing = new Set(await changedPaths(checkout, kept, tree));
  const isEdited = (await changedPaths(checkout, base.commit, accepted)).some((path) => differing.has(path));
  return isEdited
    ? ['Your own edits in files with accepted hunks are not included, and stay uncommitted.']
    : [];
}

/** Files to which the change adds what looks like a secret. One that the file contained before is public already. */
export async function filesWithNewSecrets(root: string, from: string, to: string): Promise<string[]> {
  const wordsOf = (text: string) => text.match(/[\w+/.~!#%^&*-]+/g) ?? [];
  const leaking = (await changesBetween(root, from, to)).filter(({ path, action, before, after }) => {
    if (action === 'create' && isSecretFile(path)) return true;
    const known = new Set([...wordsOf(before), ...wordsOf(redact(after))]);
    return wordsOf(after).some((word) => !known.has(word));
  });
  return leaking.map(({ path }) => path);
}

export const explainSecrets = (paths: string[], remedy: string) =>
  `The change adds what looks like a secret to ${listed(paths)}, so it is not pushed. ${remedy}; if it is not a secret, apply the change and push it yourself.`;

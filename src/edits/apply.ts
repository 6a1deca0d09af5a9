import type { EditFormat } from '../domain/model';
import type { Place } from '../domain/place';
import { applyCode } from './code';
import { Draft } from './draft';
import { foldPath, readText, resolvePath, writeDrafts } from './files';
import { namesakes } from './pairing';
import { Refusal, USE_SEARCH } from './refusal';
import { isFoundIn, replaceText } from './replace';
import { type Edit, parseReply } from './reply';
import { outlineLines, readSnippet } from './snippet';
import { type Outliner, refuseNewErrors } from './syntax';

export interface ApplyOptions {
  /** The job's worktree. */
  root: string;
  /** What the model was asked for. It decides only where a block could be read in two ways. */
  format: EditFormat;
  allowed: readonly string[];
  /** Paths that the user refused. Edits to them are dropped, and the rest applies. */
  ignored: readonly string[];
  /** For a block that names no file, unless only another allowed file has what it changes. */
  defaultPath?: string | undefined;
  /** Every line that the model saw, as the files are now. A rewrite may drop no other. Absent: it saw all. */
  shown?: readonly Place[] | undefined;
  outline: Outliner;
}

export type ApplyResult =
  | { kind: 'applied'; paths: string[]; dropped: string[] }
  | { kind: 'unchanged' }
  | { kind: 'no-edits' }
  | { kind: 'outside-plan'; paths: string[] }
  /** `feedback` is for the model's retry. It quotes the files, so it is redacted like any prompt text. */
  | { kind: 'refused'; feedback: string; summary: string };

const LONGEST_REPLY = 1_000_000;
const MOST_EDITS = 200;
const EXPLAINED_REFUSALS = 3;
const NOT_SOURCE = /^(bash|sh|shell|console|text|plaintext|output|diff|patch)$/;

function refused(refusals: Refusal[]): ApplyResult {
  const explained = refusals
    .slice(0, EXPLAINED_REFUSALS)
    .map(({ message, advice }) => `${message}\n${advice}`.trim());
  const more = refusals.length - explained.length;
  const closing = `${more > 0 ? `${more} more edits failed. ` : ''}No file was changed. Send all the edits again.`;
  return {
    kind: 'refused',
    feedback: [...explained, closing].join('\n\n'),
    summary: refusals[0]?.message ?? '',
  };
}

/** One reply's edits, gathered in memory. */
class Session {
  readonly drafts = new Map<string, Draft>();
  readonly outside = new Set<string>();
  readonly dropped = new Set<string>();
  private readonly rewritten = new Set<string>();

  constructor(private readonly options: ApplyOptions) {}

  /** Returns false for what turns out to be no edit, such as an example. */
  async apply(edit: Edit): Promise<boolean> {
    const { format, outline } = this.options;
    const named = edit.heading?.certain ?? false;
    const raw = named ? edit.heading?.path : await this.inferPath(edit);
    if (raw === undefined) return false;
    const draft = await this.approvedDraft(raw, edit);
    if (!draft) return true;

    if (edit.kind === 'delete') draft.delete();
    else if (edit.kind === 'replace') replaceText(draft, edit.lines);
    else if (/^(diff|patch)$/.test(edit.language) && !/\.(diff|patch)$/.test(draft.path)) {
      throw new Refusal(`The edit to ${draft.path} is a diff, which cannot be applied.`, USE_SEARCH);
    } else return applyCode(draft, { lines: edit.lines, named, format, rewritten: this.rewritten }, outline);
    return true;
  }

  private async approvedDraft(raw: string, edit: Edit): Promise<Draft | undefined> {
    const { root, allowed, ignored, shown } = this.options;
    const { path: reached, isLink } = await resolvePath(root, raw);
    if (isLink && edit.kind === 'delete') throw new Refusal(`${raw} is a link, which cannot be deleted.`);
    const listed = (paths: readonly string[]) => paths.find((other) => foldPath(other) === foldPath(reached));
    if (!allowed.includes(reached) && listed(ignored)) return void this.dropped.add(reached);

    let path = reached;
    if (!allowed.includes(path)) {
      // A file that exists is itself. Another name may be an approved one in other case, or without its folders.
      const exists = (await readText(root, path)) !== undefined;
      const [longer, ...others] = allowed.filter((other) => other.endsWith(`/${path}`));
      const meant = listed(allowed) ?? (edit.kind !== 'delete' && others.length === 0 ? longer : undefined);
      path = meant === undefined ? path : (await resolvePath(root, meant)).path;
      if (!listed(allowed) && !allowed.includes(path)) return void this.outside.add(reached);
      if (exists && path !== reached) return void this.outside.add(reached);
    }
    const draft = this.drafts.get(path) ?? new Draft(path, await readText(root, path), shown);
    this.drafts.set(path, draft);
    return draft;
  }

  /** The file for a block that names none: the likeliest if it has what the block changes, else the one that has. */
  private async inferPath(edit: Edit): Promise<string | undefined> {
    const { allowed, defaultPath } = this.options;
    if (edit.kind === 'delete') return undefined;
    const likeliest = edit.heading?.path ?? defaultPath ?? (allowed.length === 1 ? allowed[0] : undefined);
    if (edit.kind === 'code' && NOT_SOURCE.test(edit.language) && !/\.(sh|bash|txt)$/.test(likeliest ?? '')) {
      return undefined;
    }
    if (likeliest !== undefined && (await this.holds(likeliest, edit))) return likeliest;
    const holders: string[] = [];
    for (const path of allowed) if (path !== likeliest && (await this.holds(path, edit))) holders.push(path);
    if (holders.length === 1) return holders[0];
    if (edit.kind === 'code' && edit.language === 'unfenced') return undefined;
    if (likeliest === undefined && (edit.kind === 'replace' || holders.length > 1)) {
      throw new Refusal(
        'An edit does not say which file it is for.',
        "Write the file's path above each block.",
      );
    }
    return likeliest;
  }

  private async holds(path: string, edit: Exclude<Edit, { kind: 'delete' }>): Promise<boolean> {
    const { root, outline } = this.options;
    const text = await resolvePath(root, path)
      .then((reached) => readText(root, reached.path))
      .catch(() => undefined);
    const draft = this.drafts.get(path) ?? new Draft(path, text);
    if (edit.kind === 'replace') return isFoundIn(edit.lines, draft);
    const file = await outlineLines(path, draft.lines, outline);
    const { definitions } = await readSnippet(path, edit.lines, outline);
    return definitions.some((written) => written.kind !== 'other' && namesakes(written, file).length > 0);
  }
}

/**
 * Turns a model's reply into bytes in the worktree: all its edits, or none.
 * `text` includes whatever the reply was started with, such as an opening fence.
 */
export async function applyReply(
  reply: { text: string; finish: 'stop' | 'length' },
  options: ApplyOptions,
): Promise<ApplyResult> {
  const refusals: Refusal[] = [];
  const attempt = async <Result>(work: () => Result | Promise<Result>, label = '') => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push(new Refusal(label + error.message, error.advice));
      return undefined;
    }
  };
  const tooLong = (why: string) =>
    refused([new Refusal(why, 'Write less: only the edits, and no explanation.')]);
  if (reply.finish === 'length') return tooLong('The reply was cut off at the output limit.');
  if (reply.text.length > LONGEST_REPLY) return tooLong(`The reply is over ${LONGEST_REPLY} characters.`);
  const edits = (await attempt(() => parseReply(reply.text, [...options.allowed, ...options.ignored]))) ?? [];
  if (edits.length > MOST_EDITS) return tooLong(`The reply holds over ${MOST_EDITS} edits.`);

  const session = new Session(options);
  let found = false;
  for (const [index, edit] of edits.entries()) {
    if (await attempt(() => session.apply(edit), edits.length > 1 ? `Block ${index + 1}: ` : ''))
      found = true;
  }
  const changed = [...session.drafts.values()].filter((draft) => draft.changed);
  if (refusals.length === 0 && session.outside.size > 0)
    return { kind: 'outside-plan', paths: [...session.outside] };
  if (refusals.length === 0)
    for (const draft of changed) await attempt(() => refuseNewErrors(draft, options.outline));
  if (refusals.length > 0) return refused(refusals);

  const dropped = [...session.dropped];
  if (changed.length === 0 && dropped.length > 0) {
    const advice = `Make the change in ${options.allowed.join(', ')}.`;
    return refused([
      new Refusal(`The reply edits only ${dropped.join(', ')}, which the user refused.`, advice),
    ]);
  }
  if (changed.length === 0) return { kind: found ? 'unchanged' : 'no-edits' };
  await writeDrafts(options.root, changed);
  return { kind: 'applied', paths: changed.map(({ path }) => path), dropped };
}

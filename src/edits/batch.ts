import { embedsCode } from '../../grammars/embedded';
import type { EditFormat } from '../domain/model';
import type { Place } from '../domain/place';
import { applyCode } from './code';
import { FileDraft } from './draft';
import { scriptsOf } from './embedded';
import { foldPath, readText, resolvePath } from './files';
import { sameNamed } from './pairing';
import { EditError, USE_SEARCH } from './edit-error';
import { isFoundIn, replaceText } from './replace';
import type { Edit } from './reply';
import { outlineLines, readSnippet } from './snippet';
import type { Outliner } from './syntax';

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

const NOT_SOURCE = /^(bash|sh|shell|console|text|plaintext|output|diff|patch)$/;

/** One reply's edits, gathered in memory. */
export class Batch {
  readonly drafts = new Map<string, FileDraft>();
  readonly outside = new Set<string>();
  readonly dropped = new Set<string>();
  private readonly rewritten = new Map<FileDraft, Set<string>>();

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
      throw new EditError(`The edit to ${draft.path} is a diff, which cannot be applied.`, USE_SEARCH);
    } else {
      const rewritten = this.rewritten.get(draft) ?? new Set();
      this.rewritten.set(draft, rewritten);
      return applyCode(draft, edit.lines, { path: draft.path, named, rewritten, format, outline });
    }
    return true;
  }

  private async approvedDraft(raw: string, edit: Edit): Promise<FileDraft | undefined> {
    const { root, allowed, ignored, shown } = this.options;
    const { path: reached, isLink } = await resolvePath(root, raw);
    if (isLink && edit.kind === 'delete') throw new EditError(`${raw} is a link, which cannot be deleted.`);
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
    const draft = this.drafts.get(path) ?? new FileDraft(path, await readText(root, path), shown);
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
    if (likeliest !== undefined && (await this.contains(likeliest, edit))) return likeliest;
    const holders: string[] = [];
    for (const path of allowed)
      if (path !== likeliest && (await this.contains(path, edit))) holders.push(path);
    if (holders.length === 1) return holders[0];
    if (edit.kind === 'code' && edit.language === 'unfenced') return undefined;
    if (likeliest === undefined && (edit.kind === 'replace' || holders.length > 1)) {
      throw new EditError(
        'An edit does not say which file it is for.',
        "Write the file's path above each block.",
      );
    }
    return likeliest;
  }

  private async contains(path: string, edit: Exclude<Edit, { kind: 'delete' }>): Promise<boolean> {
    const { root, outline } = this.options;
    const text = await resolvePath(root, path)
      .then((reached) => readText(root, reached.path))
      .catch(() => undefined);
    const draft = this.drafts.get(path) ?? new FileDraft(path, text);
    if (edit.kind === 'replace') return isFoundIn(edit.lines, draft);
    if (embedsCode(path))
      return (await scriptsOf(draft, edit.lines, outline)).some(({ isTarget }) => isTarget);
    const file = await outlineLines(path, draft.lines, outline);
    const { definitions } = await readSnippet(path, edit.lines, outline);
    return definitions.some((written) => written.kind !== 'other' && sameNamed(written, file).length > 0);
  }
}

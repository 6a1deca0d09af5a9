import { embeddedIn } from '../../grammars/embedded';
import { isBlank } from '../domain/hunks/hunk';
import { FileDraft } from './draft';
import { indentOf } from './indent';
import { sameNamed } from './pairing';
import { outlineLines, readSnippet, type Snippet } from './snippet';
import type { Outliner } from './syntax';

/** A script of a component or a cell of a notebook, to be edited as if it were a file. */
export interface Script {
  draft: FileDraft;
  file: Snippet;
  block: Snippet;
  /** It defines something that the block does. */
  isTarget: boolean;
  putBack(): void;
}

/** The scripts of a file, each with `lines` read as code of its kind. */
export async function scriptsOf(whole: FileDraft, lines: string[], outline: Outliner): Promise<Script[]> {
  const { path, lines: all } = whole;
  const { extension = '', spans = [] } = embeddedIn(path, all) ?? {};
  const block = await readSnippet(path + extension, lines, outline);
  const scripts: Script[] = [];
  for (const { start, end } of spans) {
    const own = all.slice(start, end);
    const indents = own.filter((line) => !isBlank(line)).map(indentOf);
    const margin = indents.reduce((a, b) => (b.length < a.length ? b : a), indents[0] ?? '');
    const shown = own.flatMap((_, row) =>
      whole.wasShown(start + row) ? { path, start: row + 1, end: row + 1 } : [],
    );
    const draft = new FileDraft(path, own.map((line) => `${line.slice(margin.length)}\n`).join(''), shown);
    const file = await outlineLines(path + extension, draft.lines, outline);
    scripts.push({
      draft,
      file,
      block,
      isTarget: block.definitions.some((written) => sameNamed(written, file).length > 0),
      putBack: () =>
        whole.splice(
          start,
          end,
          draft.lines.map((line) => (isBlank(line) ? line : margin + line)),
        ),
    });
  }
  return scripts;
}

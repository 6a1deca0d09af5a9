import { embedsCode } from '../../grammars/embedded';
import { isBlank } from '../domain/hunks/hunk';
import type { EditFormat } from '../domain/model';
import { elided, elisionSigns } from './damage';
import type { FileDraft } from './draft';
import { scriptsOf } from './embedded';
import { applyDefinitions } from './functions';
import { addImports, importsOf } from './imports';
import { pairDefinitions } from './pairing';
import { hasFrame, isMostOf, mayBePart } from './part';
import { quote, EditError, USE_SEARCH } from './edit-error';
import { looseChanges, newDeclarations, type EditScope, withoutExamples } from './filter';
import { functionsOf, isComment, looseRows, outlineLines, readSnippet, type Snippet } from './snippet';
import type { Outliner } from './syntax';

const partial = (path: string, lines: string[]) =>
  new EditError(
    `A code block for ${path} is neither whole functions nor the whole file.`,
    `${quote(lines)}\n${USE_SEARCH}`,
  );

function rewriteFile(draft: FileDraft, lines: string[]) {
  // Blank lines at the end of a block are the fence's, not an edit.
  const end = (texts: string[]) => texts.findLastIndex((line) => !isBlank(line)) + 1;
  draft.rewrite(0, end(draft.lines), lines.slice(0, end(lines)), draft.path);
}

function isWholeFile(block: Snippet, file: Snippet, format: EditFormat): boolean {
  const [written, present] = [functionsOf(block), functionsOf(file)];
  const keepsFunctions =
    format === 'whole-file'
      ? written.length * 2 > present.length || present.length === 0
      : present.every(({ qualifiedName }) => written.some((other) => other.qualifiedName === qualifiedName));
  return keepsFunctions && isMostOf(looseRows(block, written).length, looseRows(file, present).length);
}

/** Without functions to go by, a block can only be the whole file, and must look like it. */
function applyAsText(draft: FileDraft, lines: string[], mayBeFile: boolean, format: EditFormat): boolean {
  const old = new Set(draft.lines.map((line) => line.trim()));
  if (!mayBeFile && (draft.changed || !lines.some((line) => !isBlank(line) && old.has(line.trim()))))
    return false;
  if (mayBePart(draft.path, draft.lines, lines, format === 'whole-file')) throw partial(draft.path, lines);
  rewriteFile(draft, lines);
  return true;
}

/** `couldBeFile`: the block has all of the file, so changes between its functions can be applied too. */
function applyAsFunctions(
  draft: FileDraft,
  block: Snippet,
  file: Snippet,
  setting: EditScope,
  couldBeFile: boolean,
) {
  const { lines } = block;
  const pairs = pairDefinitions(block, file, draft);
  const landing = withoutExamples(pairs, block, file, setting);
  if (landing.length === 0 && !setting.named) return false;
  const changes = looseChanges(block, file, pairs, landing);
  const declarations = landing.length > 0 ? newDeclarations(changes, block, file) : [];
  const unplaced = changes.filter((row) => !declarations.some(({ written }) => written.start === row));
  const end = landing.at(-1)?.written.end ?? lines.length;
  const before = draft.text;

  if (unplaced.length === 0) {
    applyDefinitions(
      draft,
      [...landing, ...declarations].sort((a, b) => a.written.start - b.written.start),
      block,
      file,
    );
    // An import below the last function is an example's.
    addImports(
      draft,
      importsOf(lines).filter(({ start }) => start < end),
    );
  } else if (block.broken) {
    throw new EditError(
      `The code for ${draft.path} does not parse.`,
      `Write it again, complete:\n${quote(lines)}`,
    );
  } else if (couldBeFile) {
    // Where the file ends in a definition, plain statements after the block's last change are examples.
    const endsInCode =
      (looseRows(file, file.definitions).at(-1) ?? -1) >= (file.definitions.at(-1)?.end ?? 0);
    const cut = Math.max(end, (changes.at(-1) ?? 0) + 1);
    const closesCode = lines.slice(cut).some((line) => /^(\W+|end)$/.test(line.trim()));
    rewriteFile(draft, endsInCode || closesCode ? lines : lines.slice(0, cut));
  } else {
    throw partial(
      draft.path,
      unplaced.map((row) => lines[row] ?? ''),
    );
  }
  if (draft.text !== before) {
    for (const { written, target } of landing) setting.rewritten.add((target ?? written).qualifiedName);
  }
  return true;
}

/** Bare code for a component or a notebook goes into the script or cell that has its functions, else in the last. */
async function applyToScript(draft: FileDraft, lines: string[], setting: EditScope, outline: Outliner) {
  const scripts = await scriptsOf(draft, lines, outline);
  const [script = scripts.at(-1), another] = scripts.filter(({ isTarget }) => isTarget);
  if (!script || another || script.block.definitions.length === 0) {
    if (setting.named || another) throw partial(draft.path, lines);
    return false;
  }
  const { block, file } = script;
  const couldBeScript = script.isTarget && isWholeFile(block, file, 'whole-function');
  if (!applyAsFunctions(script.draft, block, file, setting, couldBeScript)) return false;
  script.putBack();
  return true;
}

/** Applies a code block as functions or as the whole file. Returns false if it is no edit to this file. */
export async function applyCode(
  draft: FileDraft,
  lines: string[],
  setting: EditScope & { format: EditFormat; outline: Outliner },
): Promise<boolean> {
  const { named, format, outline } = setting;
  const isEmpty = draft.lines.every(isBlank);
  const mayBeFile = named || (!draft.changed && (format === 'whole-file' || isEmpty));
  if (embedsCode(draft.path)) {
    return isEmpty || hasFrame(draft.path, lines)
      ? applyAsText(draft, lines, mayBeFile, format)
      : applyToScript(draft, lines, setting, outline);
  }
  const file = await outlineLines(draft.path, draft.lines, outline);
  const block = await readSnippet(draft.path, lines, outline);
  if (isEmpty || functionsOf(file).length + block.definitions.length === 0) {
    return applyAsText(draft, lines, mayBeFile, format);
  }

  // Between functions that are replaced by name, "the rest as before" is true. In a whole file it loses code.
  const elision = looseRows(block, functionsOf(block))
    .map((row) => lines[row] ?? '')
    .find(
      (line) =>
        isComment(line) && elisionSigns(line) > 0 && !file.lines.some((old) => old.trim() === line.trim()),
    );
  if (elision !== undefined && format !== 'whole-function' && mayBeFile) throw elided(draft.path, elision);
  const couldBeFile = elision === undefined && isWholeFile(block, file, format);
  if (!couldBeFile || !mayBeFile || format !== 'whole-file')
    return applyAsFunctions(draft, block, file, setting, couldBeFile);
  rewriteFile(draft, lines);
  return true;
}

import type { Definition } from '../domain/codebase';
import type { FileDraft } from './draft';
import { EditError, USE_SEARCH } from './edit-error';
import { contains, type Snippet } from './snippet';

/** A definition in a reply, and the one in the file that it rewrites. */
export interface Pair {
  written: Definition;
  target: Definition | undefined;
}

const textOf = ({ lines }: Snippet, { start, end }: Definition) =>
  lines.slice(start, end).map((line) => line.trim());

const signatureOf = (snippet: Snippet, definition: Definition) => {
  const lines = textOf(snippet, definition);
  const last = lines.findIndex((line) => !/^(@|#\[|\[)/.test(line) && line.includes(definition.name));
  return lines
    .slice(0, last + 1)
    .join('')
    .replace(/\s/g, '');
};

export function sameNamed(written: Definition, file: Snippet): Definition[] {
  return file.definitions.filter(
    ({ qualifiedName }) =>
      qualifiedName === written.qualifiedName || qualifiedName.endsWith(`.${written.qualifiedName}`),
  );
}

/** Overloads, accessors and methods of several classes share a name, so more than the name is compared. */
function chooseTarget(
  written: Definition,
  matches: Definition[],
  block: Snippet,
  file: Snippet,
  draft: FileDraft,
) {
  const lines = new Set(textOf(block, written));
  const ranked = matches
    .map((target) => {
      const old = textOf(file, target);
      const rank =
        8 * Number(signatureOf(file, target) === signatureOf(block, written)) +
        4 * Number(draft.wasShown(target.start)) +
        (2 * old.filter((line) => lines.has(line)).length) / old.length +
        0.01 * Number(target.qualifiedName === written.qualifiedName);
      return { target, rank };
    })
    .sort((a, b) => b.rank - a.rank);
  const [best, second] = ranked;
  if (second && best?.rank === second.rank) {
    throw new EditError(
      `${written.name} is ambiguous: ${draft.path} defines it ${ranked.length} times.`,
      USE_SEARCH,
    );
  }
  return best?.target;
}

/**
 * Pairs a block's outermost definitions with the file's. A class that the file has is only a wrapper: its
 * members are paired instead, so that the methods which the reply leaves out stay.
 */
export function pairDefinitions(block: Snippet, file: Snippet, draft: FileDraft): Pair[] {
  const hasMembers = ({ definitions }: Snippet, outer: Definition) =>
    outer.kind !== 'function' &&
    definitions.some((inner) => inner.kind === 'function' && contains(outer, inner));
  const units: Definition[] = [];
  for (const written of block.definitions) {
    if (written.start < (units.at(-1)?.end ?? 0)) continue;
    const others = sameNamed(written, file);
    const isWrapper = hasMembers(block, written)
      ? others.length > 0
      : others.length > 0 && others.every((other) => hasMembers(file, other)) && written.kind !== 'function';
    if (!isWrapper) units.push(written);
  }

  const claimed = new Map<Definition, Definition>();
  const isClaimed = (target: Definition) => [...claimed.values()].includes(target);
  const keepsSignature = (written: Definition) =>
    sameNamed(written, file).some((target) => signatureOf(file, target) === signatureOf(block, written));
  // Those that keep their signature choose first, so that a new overload does not take an old one's place.
  for (const written of [...units.filter(keepsSignature), ...units.filter((unit) => !keepsSignature(unit))]) {
    const matches = sameNamed(written, file).filter(
      (target) =>
        !isClaimed(target) &&
        (written.kind === 'function' ? target.kind !== 'class' : !hasMembers(file, target)),
    );
    const target = chooseTarget(written, matches, block, file, draft);
    if (target) claimed.set(written, target);
  }
  const repeats = (written: Definition) =>
    [...claimed.keys()].some(
      (other) =>
        other.qualifiedName === written.qualifiedName &&
        signatureOf(block, other) === signatureOf(block, written),
    );
  return units
    .filter((written) => claimed.has(written) || !repeats(written))
    .map((written) => ({ written, target: claimed.get(written) }));
}

import type { Gathered } from '../rank/gather';
import type { NameUse } from '../rank/query';
import { Scores, type Signals } from '../rank/scores';
import type { PassageSignal } from '../rank/weights';
import type { IndexedChunk } from '../reader';
import type { Passage } from './passages';
import type { TextLines } from './texts';
import { matchPassages } from './words';

const IMPORT = /^\s*(import|from \S+ import|use|using|require|require_relative|#\s*include)\b|= require\(/;
const COMMENT = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$))/;
const BRANCH = /\b(if|elif|else|unless|case|match|catch|except|for|while|return)\b/;
const PATTERN = /\bre\.compile\(|\b[Rr]eg[Ee]xp?\b|= \/[^/*]/;
const PASSAGES_READ = 15;
const NEAR_LINES = 3;
const CALLERS_FOLLOWED = 4;

const strengthOf = (use?: NameUse) => (use ? (use.asCode ? 0.6 : 0.2) + (use.inTitle ? 0.4 : 0) : 0);

/** Where in a file the fix would be, if it is in this file: the signals of each passage. */
export function passageSignals(
  { input, clues }: Gathered,
  path: string,
  lines: TextLines,
  passages: Passage[],
): Signals<PassageSignal>[] {
  const { corpus, query, mentions } = input;
  const file = corpus.reader.file(path);
  const indexed = file ? corpus.reader.chunks.slice(file.firstChunk, file.endChunk) : [];
  const words = matchPassages(input, passages);
  const pairs = clues.pairs.match(
    words.whole.best(PASSAGES_READ).map((index) => [index, passages[index]?.text ?? '']),
    passages.length,
  );
  const graph = carryOver(clues.calls, indexed, passages);
  const meaning = carryOver(clues.nearness, indexed, passages);
  const called = calledByBest(words.whole, passages);
  const pointers = mentions.filter((mention) => mention.file === file?.id);
  const isStatement = statementLines(lines);
  const ofDefinition = new Scores(lines.length + 1);
  passages.forEach(({ chunk }, index) => ofDefinition.raise(chunk.wholeStart, words.whole.get(index)));

  return passages.map(({ start, end, chunk, text }, index) => {
    const statements = lines.slice(start - 1, end).filter((_, offset) => isStatement[start - 1 + offset]);
    const quoted = clues.phrases.sharedWith(text).size;
    const owners = chunk.qualifiedName.split('.').slice(0, chunk.kind === 'class' ? undefined : -1);
    const frameDepth = pointers.reduce(
      (least, { name, depth = 0 }) => (name === chunk.name ? Math.min(least, depth) : least),
      Infinity,
    );
    return {
      title: words.title.get(index),
      prose: words.prose.get(index),
      code: words.code.get(index),
      pairs: pairs.get(index),
      neighbour: Math.max(words.whole.get(index - 1), words.whole.get(index + 1)),
      sameDefinition: ofDefinition.get(chunk.wholeStart),
      titleInOwnName: words.titleInName.get(index),
      issueInOwnName: words.issueInName.get(index),
      named:
        chunk.kind === 'class'
          ? 0
          : strengthOf(query.names.get(chunk.name) ?? query.addedNames.get(chunk.name)),
      ownerNamed: Math.max(0, ...owners.map((owner) => strengthOf(query.names.get(owner)))),
      lineNamed: Number(
        pointers.some(({ line = -Infinity }) => line >= start - NEAR_LINES && line <= end + NEAR_LINES),
      ),
      frame: 1 / Math.sqrt(1 + frameDepth),
      quoted: quoted / (quoted + 2),
      graph: graph.get(index),
      calledByBest: called.get(index),
      meaning: meaning.get(index),
      statements: Math.log1p(statements.length),
      branches: Math.log1p(statements.filter((line) => BRANCH.test(line)).length) / 2,
      comments: 1 - statements.length / (end - start + 1),
      imports: Number(chunk.kind === 'module' && statements.some((line) => IMPORT.test(line))),
      function: Number(chunk.kind === 'function'),
      classBody: Number(chunk.kind === 'class'),
      pattern: Number(statements.some((line) => PATTERN.test(line))),
    };
  });
}

/** The index may have seen another version of the file, so its chunks' scores pass to passages by name. */
function carryOver(ofChunks: Scores, indexed: IndexedChunk[], passages: Passage[]): Scores {
  const byName = new Map<string, number>();
  for (const { id, qualifiedName } of indexed) {
    if (qualifiedName) byName.set(qualifiedName, Math.max(byName.get(qualifiedName) ?? 0, ofChunks.get(id)));
  }
  const scores = new Scores(passages.length);
  passages.forEach(({ chunk }, index) => scores.add(index, byName.get(chunk.qualifiedName) ?? 0));
  return scores.scale();
}

/** The helpers that the best passages of the same file call. */
function calledByBest(matches: Scores, passages: Passage[]): Scores {
  const scores = new Scores(passages.length);
  for (const best of matches.best(CALLERS_FOLLOWED)) {
    const caller = passages[best];
    passages.forEach(({ chunk: { kind, name, qualifiedName } }, index) => {
      if (kind !== 'function' || name.length < 3 || qualifiedName === caller?.chunk.qualifiedName) return;
      if (caller?.text.includes(`${name}(`)) scores.raise(index, matches.get(best) ** 3);
    });
  }
  return scores;
}

/** Which lines are neither blank, nor comment, nor docstring. */
function statementLines(lines: TextLines): boolean[] {
  let inDocstring = false;
  return lines.map((line) => {
    if (!line.includes('"""')) return !inDocstring && /\S/.test(line) && !COMMENT.test(line);
    if (line.split('"""').length % 2 === 0) inDocstring = !inDocstring;
    return false;
  });
}

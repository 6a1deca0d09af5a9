import path from 'node:path';
import type { ChatTurn, Piece } from '../../domain/stack/chat';
import { MAX_ENTRIES } from '../../domain/stack/stack';
import { entryFromText } from '../../domain/stack/tasks-text';
import type { Sources } from '../../stages/prompts/sources';

const TASK = /<task>((?:(?!<task>)[^])*?)<\/task>/gi;
const CODE_BLOCK = /^[ \t]*(`{3,})[^`\n]*\n([^]*?)(?:^[ \t]*\1`*[ \t]*$|(?![^]))/gm;
/** Between backticks a path may hold spaces. */
const WORD = /`([^`\n]{1,300})`|[^\s`"'“”()[\]<>,;*]*[^\s`"'“”()[\]<>,;*.:!?]/g;
const LINES = /(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7})|:\d+)?$/;
const LONGEST_WORD = 300;

/** A word that names a file becomes a citation if the file has those lines. Undefined for any other word. */
async function cite(sources: Sources, word: string, isQuoted: boolean): Promise<Piece | undefined> {
  const lines = LINES.exec(word);
  const name = word.slice(0, lines?.index).replaceAll('\\', '/').replace(/^\.\//, '');
  const extension = path.posix.extname(name);
  // In running text, "Node.js" and "LICENSE" are words, whatever files there are.
  const looksLikePath =
    name.includes('/') || ((isQuoted || lines !== null) && (extension !== '' || sources.paths.has(name)));
  if (!looksLikePath || name.includes('://') || name.length > LONGEST_WORD) return undefined;

  const found = sources.resolve(name);
  const file = found === undefined ? undefined : await sources.open(found);
  if (!lines) return file && { kind: 'citation', text: word, place: { path: file.path } };
  const [start, end] = [Number(lines[1]), Number(lines[2] ?? lines[1])];
  if (file && start >= 1 && start <= end && end <= file.lines.length)
    return { kind: 'citation', text: word, place: { path: file.path, start, end } };
  // An address with a port is no claim about a file.
  const isClaim =
    file !== undefined || (extension !== '' && [...sources.paths].some((known) => known.endsWith(extension)));
  return isClaim ? { kind: 'unfounded', text: word } : undefined;
}

async function piecesOfProse(sources: Sources, prose: string): Promise<Piece[]> {
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: whole, 1: quoted, index } of prose.matchAll(WORD)) {
    const citation = await cite(sources, quoted ?? whole, quoted !== undefined);
    if (!citation) continue;
    pieces.push({ kind: 'text', text: prose.slice(done, index) }, citation);
    done = index + whole.length;
  }
  return [...pieces, { kind: 'text', text: prose.slice(done) } as const].filter(({ text }) => text !== '');
}

/** Cuts a reply into text, code, checked citations and proposed tasks. */
export async function readAnswer(
  sources: Sources,
  reply: string,
): Promise<Pick<ChatTurn, 'pieces' | 'proposals'>> {
  const proposals = [...reply.matchAll(TASK)].flatMap(([, text = '']) =>
    text.trim() ? entryFromText(text.trim()) : [],
  );
  const text = reply.replace(TASK, '').replace(/\n{3,}(?=\S)/g, '\n\n');
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: whole, 2: code = '', index } of text.matchAll(CODE_BLOCK)) {
    pieces.push(...(await piecesOfProse(sources, text.slice(done, index).trim())));
    if (code.trim()) pieces.push({ kind: 'code', text: code.trimEnd() });
    done = index + whole.length;
  }
  pieces.push(...(await piecesOfProse(sources, text.slice(done).trim())));
  return { pieces, proposals: proposals.slice(0, MAX_ENTRIES) };
}

import { codeOf } from '../../../grammars/embedded';
import type { Chunk } from '../reader';
import { codeChunks } from './code-chunks';
import { withTree } from './parser';
import { sections } from './sections';
import { readTags, type Tags } from './tags';

export interface Parsed {
  language: string | undefined;
  lines: string[];
  chunks: Chunk[];
  tags: Tags;
}

/** A file that has no grammar, or that the parser gives up on, is cut by section. */
export async function parse(path: string, text: string): Promise<Parsed> {
  const { grammar, code = text } = codeOf(path, text) ?? {};
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  const tags = grammar && (await withTree(grammar, code, (syntax) => readTags(grammar, path, syntax)));
  return {
    language: grammar?.name,
    lines,
    chunks: tags ? codeChunks(lines, tags.definitions) : sections(path, lines),
    tags: tags ?? { definitions: [], mentions: [], imports: [] },
  };
}

import path from 'node:path';
import { listPart, type Part } from '../../models/budget';
import type { Sources } from './sources';

const IN_ANY_FOLDER = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
const AT_THE_TOP = [
  '.github/copilot-instructions.md',
  '.cursorrules',
  '.windsurfrules',
  '.clinerules',
  'CONVENTIONS.md',
];

function foldersAbove(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}

/** The project's instructions for coding agents that apply to these files, the nearest first. */
export async function conventionsPart(sources: Sources, files: string[]): Promise<Part> {
  const folders = [...files.flatMap(foldersAbove), '.'];
  const wanted = folders.flatMap((folder) => IN_ANY_FOLDER.map((name) => path.posix.join(folder, name)));
  const byLowerCase = new Map([...sources.paths].map((known) => [known.toLowerCase(), known]));
  const found = [...wanted, ...AT_THE_TOP].flatMap((name) => byLowerCase.get(name.toLowerCase()) ?? []);
  const texts = new Map<string, string>();
  for (const file of await sources.openAll(found)) {
    const text = file.lines.join('\n').trim();
    if (text && !texts.has(text)) texts.set(text, `From ${file.path}:\n${text}`);
  }
  return listPart('the project’s conventions', [...texts.values()], 0.1, '\n\n');
}

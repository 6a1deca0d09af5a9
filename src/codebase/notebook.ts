import { z } from 'zod';
import { cellMarker, escapeMarkers, isNotebook } from '../../grammars/cells';

const Named = z.object({ language: z.string().optional(), name: z.string().optional() }).catch({});

const Notebook = z.object({
  cells: z.array(
    z.object({
      cell_type: z.enum(['code', 'markdown', 'raw']),
      source: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]),
    }),
  ),
  metadata: z.object({ kernelspec: Named, language_info: Named }).partial().catch({}),
  nbformat_minor: z.number().catch(0),
});
export type Notebook = z.infer<typeof Notebook>;
export type Cell = Notebook['cells'][number];

/** Undefined for any other file, and for a notebook that is broken. */
export function notebookIn(path: string, text: string): Notebook | undefined {
  if (!isNotebook(path)) return undefined;
  try {
    return Notebook.parse(JSON.parse(text.replace(/^\ufeff/, '')));
  } catch {
    return undefined;
  }
}

/** What a model sees of a file, and what its edits are matched against. Of a notebook, the cells without outputs. */
export function textForModel(path: string, text: string): string {
  const notebook = notebookIn(path, text);
  if (!notebook) return text;
  const { kernelspec, language_info } = notebook.metadata;
  const language = language_info?.name ?? kernelspec?.language ?? 'python';
  return notebook.cells
    .map(
      ({ cell_type: type, source }) =>
        `${cellMarker(type === 'code' ? language : type)}\n${escapeMarkers(source)}\n`,
    )
    .join('');
}

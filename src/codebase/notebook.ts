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

const STRING_OR_NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;

/** A notebook as strict JSON with every offset in place: no byte order mark, nor the NaN that Python writes. */
export function strictJson(text: string): string {
  const json = text.replace(/^\ufeff/, ' ');
  if (!/[\s:,[](NaN|-?Infinity)\s*[,\]}]/.test(json)) return json;
  return json.replace(STRING_OR_NOT_FINITE, (found) =>
    found.startsWith('"') ? found : '0'.padEnd(found.length),
  );
}

/** Undefined for any other file, and for a notebook that is broken. */
export function notebookIn(path: string, text: string): Notebook | undefined {
  if (!isNotebook(path)) return undefined;
  try {
    return Notebook.parse(JSON.parse(strictJson(text)));
  } catch {
    return undefined;
  }
}

/** What a model sees of a file, and what its edits are matched against. Of a notebook, the cells without outputs. */
export function textForModel(path: string, text: string): string {
  const notebook = notebookIn(path, text);
  if (!notebook) return text;
  const { kernelspec, language_info } = notebook.metadata;
  const language = [language_info?.name, kernelspec?.language].find(Boolean) ?? 'python';
  return notebook.cells
    .map(
      ({ cell_type: type, source }) =>
        `${cellMarker(type === 'code' ? language : type)}\n${escapeMarkers(source)}\n`,
    )
    .join('');
}

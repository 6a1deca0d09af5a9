import type { Library } from '../libraries/library';
import type { SourcePage } from '../summary';
import { nameWithVersion, type SourceQuery, type Topic } from '../topic';

const MAX_DECLARATIONS = 3;
const LINES_OF_COMMENT = 14;
const LINES_AFTER = 8;
const COMMENT = /^\s*(\/\*|\*|\/\/|@)/;

/** Where the text declares the name, with the comment above it and the lines below. */
function declarationIn(text: string, name: string): string | undefined {
  const declares = new RegExp(
    String.raw`\b(?:function|class|interface|type|const|def|fn|struct|trait|func(?: \([^)]*\))?) ${name}\b|^\s+${name}\??(?:<.*|\(.*\)):.*;$`,
  );
  const lines = text.split(/\r?\n/);
  const at = lines.findIndex((line) => line.length < 400 && declares.test(line));
  if (at < 0) return undefined;
  let start = at;
  while (at - start < LINES_OF_COMMENT && COMMENT.test(lines[start - 1] ?? '')) start--;
  return lines.slice(start, at + 1 + (lines[at]?.endsWith(';') ? 0 : LINES_AFTER)).join('\n');
}

async function read(library: Library, names: string[], signal: AbortSignal): Promise<SourcePage[]> {
  const page = (file: string, text: string) => ({
    title: `${nameWithVersion(library)}, ${file}`,
    url: library.documentation ?? (library.repository && `https://github.com/${library.repository}`),
    text,
  });
  const pages: SourcePage[] = [];
  for (const document of library.prose) pages.push(page(document.name, await document.read()));

  let open = names;
  let found = 0;
  for (const document of library.declarations) {
    signal.throwIfAborted();
    if (open.length === 0 || found >= MAX_DECLARATIONS) break;
    const text = await document.read();
    const declared = open
      .filter((name) => text.includes(name))
      .map((name) => ({ name, lines: declarationIn(text, name) }))
      .filter(({ lines }) => lines);
    if (declared.length === 0) continue;
    open = open.filter((name) => !declared.some((one) => one.name === name));
    found += declared.length;
    pages.push({ ...page(document.name, declared.map(({ lines }) => lines).join('\n\n')), chosen: true });
  }
  return pages;
}

/** The README, changelog and types of each library, as installed. */
export const installed = ({ libraries, names }: Topic): SourceQuery[] =>
  libraries
    .filter(({ prose, declarations }) => prose.length + declarations.length > 0)
    .map((library) => ({
      source: 'installed',
      query: nameWithVersion(library),
      run: (signal) => read(library, names, signal),
    }));

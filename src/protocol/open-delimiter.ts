// Each pattern matches one comment or string. Its group, if it has one, opens something that can span lines.
const BLOCK_COMMENT = /(\/\*)[^]*?(?:\*\/|$)/;
const TRIPLE_DOUBLE = /(""")(?:\\[^]?|[^\\])*?(?:"""|$)/;
const TRIPLE_SINGLE = /(''')(?:\\[^]?|[^\\])*?(?:'''|$)/;
const TEMPLATE = /(`)(?:\\[^]?|\$\{[^{}\n]{0,200}\}|[^\\`])*(?:`|$)/;
/** A template within a template is scanned as code, where an escaped backtick must open nothing. */
const ESCAPE = /\\./;
const RAW_STRING = /(`)[^`]*(?:`|$)/;
const MARKUP_COMMENT = /(<!--)[^]*?(?:-->|$)/;
const STRING = /"(?:\\[^]|[^\\"\n])*"|'(?:\\[^]|[^\\'\n])*'/;
const REGEX_LITERAL =
  /\/(?<=(?:[(,=:[!&|?>]|return)\s*\/)(?:\\.|\[(?:\\.|[^\\\]\n]){0,99}\]|[^\\/[\n]){1,200}\//;
const C_LIKE = [/\/\/.*/, BLOCK_COMMENT];

const LANGUAGES: [endings: RegExp, patterns: RegExp[]][] = [
  [/\.pyi?$/, [/#.*/, TRIPLE_DOUBLE, TRIPLE_SINGLE, STRING]],
  [/\.[cm]?[jt]sx?$/, [...C_LIKE, TEMPLATE, ESCAPE, STRING, REGEX_LITERAL]],
  [/\.go$/, [...C_LIKE, RAW_STRING, STRING]],
  [/\.(java|kts?|swift)$/, [...C_LIKE, TRIPLE_DOUBLE, STRING]],
  [/\.([ch](pp)?|cc|cs|rs|php|css|scss|less)$/, [...C_LIKE, STRING]],
  [/\.(xml|html?|csproj)$/, [MARKUP_COMMENT]],
];

/** Minified or generated code is not worth the time. */
const MAX_CHARACTERS = 500_000;

/** For each line that begins inside a long string or comment, by its index, what opened that. */
export function openDelimiters(path: string, text: string): Map<number, string> {
  const open = new Map<number, string>();
  const patterns = LANGUAGES.find(([endings]) => endings.test(path))?.[1];
  if (!patterns || text.length > MAX_CHARACTERS) return open;
  const scanner = new RegExp([/\n/, ...patterns].map(({ source }) => source).join('|'), 'g');
  let row = 0;
  for (const [match, ...groups] of text.matchAll(scanner)) {
    const delimiter = groups.find(Boolean);
    for (let breaks = match.split('\n').length - 1; breaks > 0; breaks--) {
      row++;
      if (delimiter) open.set(row, delimiter);
    }
  }
  return open;
}

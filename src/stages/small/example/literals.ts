export type Dialect = 'python' | 'javascript';

/** Code that was rebuilt from the tokens of plain values, so that it can contain nothing else. */
export interface Read {
  code: string;
  /** Where it ended in the text. */
  end: number;
}

const DEEPEST = 12;
const SPACE = /\s*/y;
const NUMBER = /-?(?:0x[\da-f]+|(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?)(?![\w$]|\.\d)/iy;
const STRING = /'(?:[^'\\\p{Cc}]|\\\P{Cc})*'|"(?:[^"\\\p{Cc}]|\\\P{Cc})*"/uy;
const WORD = /[A-Za-z_]\w*/y;
const KEYWORD_ARGUMENT = /[A-Za-z_]\w*(?= *=[^=])/y;
const CONSTANTS: Record<Dialect, Map<string, string>> = {
  python: new Map(Object.entries({ true: 'True', false: 'False', none: 'None', null: 'None' })),
  javascript: new Map(
    Object.entries({ true: 'true', false: 'false', null: 'null', undefined: 'undefined', nan: 'NaN' }),
  ),
};

export function matchAt(pattern: RegExp, text: string, start: number): Read | undefined {
  pattern.lastIndex = start;
  const code = pattern.exec(text)?.[0];
  return code === undefined ? undefined : { code, end: start + code.length };
}

const skipSpace = (text: string, start: number) => matchAt(SPACE, text, start)?.end ?? start;

/** Items with commas between them, from after the opening bracket to after the closing one. */
function readItems(
  text: string,
  start: number,
  closer: string,
  readItem: (start: number) => Read | undefined,
): (Read & { count: number; trailingComma: boolean }) | undefined {
  const items: string[] = [];
  let position = skipSpace(text, start);
  let trailingComma = false;
  while (text[position] !== closer) {
    const item = items.length === 0 || trailingComma ? readItem(position) : undefined;
    if (!item) return undefined;
    items.push(item.code);
    position = skipSpace(text, item.end);
    trailingComma = text[position] === ',';
    if (trailingComma) position = skipSpace(text, position + 1);
  }
  return { code: items.join(', '), end: position + 1, count: items.length, trailingComma };
}

/** A number, string, constant, or a collection of those. */
export function readLiteral(text: string, start: number, dialect: Dialect, depth = 0): Read | undefined {
  if (depth > DEEPEST) return undefined;
  const python = dialect === 'python';
  const inner = (from: number) => readLiteral(text, from, dialect, depth + 1);
  const entry = (from: number): Read | undefined => {
    const key = python ? inner(from) : (matchAt(WORD, text, from) ?? readScalar(text, from, dialect));
    if (!key) return undefined;
    const colon = skipSpace(text, key.end);
    if (text[colon] !== ':') return python ? key : undefined;
    const value = inner(skipSpace(text, colon + 1));
    return value && { code: `${key.code}: ${value.code}`, end: value.end };
  };
  if (text[start] === '[') {
    const list = readItems(text, start + 1, ']', inner);
    return list && { code: `[${list.code}]`, end: list.end };
  }
  if (text[start] === '{') {
    const map = readItems(text, start + 1, '}', entry);
    return map && { code: python || map.count === 0 ? `{${map.code}}` : `{ ${map.code} }`, end: map.end };
  }
  if (text[start] === '(' && python) {
    const tuple = readItems(text, start + 1, ')', inner);
    const comma = tuple?.count === 1 && tuple.trailingComma ? ',' : '';
    return tuple && { code: `(${tuple.code}${comma})`, end: tuple.end };
  }
  return readScalar(text, start, dialect);
}

function readScalar(text: string, start: number, dialect: Dialect): Read | undefined {
  const word = matchAt(WORD, text, start);
  if (!word) return matchAt(NUMBER, text, start) ?? matchAt(STRING, text, start);
  const code = CONSTANTS[dialect].get(word.code.toLowerCase());
  return code ? { code, end: word.end } : undefined;
}

/** A call's arguments, from after its opening bracket, if all are literals. */
export function readArguments(text: string, start: number, dialect: Dialect): Read | undefined {
  return readItems(text, start, ')', (from) => {
    const keyword = dialect === 'python' ? matchAt(KEYWORD_ARGUMENT, text, from) : undefined;
    if (!keyword) return readLiteral(text, from, dialect);
    const value = readLiteral(text, skipSpace(text, text.indexOf('=', keyword.end) + 1), dialect);
    return value && { code: `${keyword.code}=${value.code}`, end: value.end };
  });
}

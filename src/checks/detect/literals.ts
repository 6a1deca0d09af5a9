/** A value in a file of settings that is code, which cannot be run to be read. */
export interface Literal {
  /** The keys that lead to it, joined by dots. */
  key: string;
  value: string;
  /** A number for each object that contains it, the outermost first. */
  objects: number[];
}

const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|(?:([\w$]+)|"([\w$-]+)"|'([\w$-]+)') *:|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`|[\w$]+|[{}[\](),;]/g;

/** The strings and booleans of a JavaScript or JSON file. One in a call or a template is left out, since its value is not known. */
export function literalsOf(text: string): Literal[] {
  const open = [{ sign: '', key: '', id: 0 }];
  const found: Literal[] = [];
  for (const { 0: token, 1: bare, 2: double, 3: single, 4: a, 5: b, 6: c, index } of text.matchAll(TOKEN)) {
    const inner = open.at(-1) ?? { sign: '', key: '', id: 0 };
    const key = bare ?? double ?? single;
    const value = a ?? b ?? c ?? (token === 'true' ? token : undefined);
    if (key && inner.sign === '{') inner.key = key;
    else if (token === ',' || token === ';') inner.key = '';
    else if (/^[{[(]$/.test(token)) open.push({ sign: token, key: '', id: index });
    else if (/^[}\])]$/.test(token) && open.length > 1) open.pop();
    else if (value !== undefined && inner.sign !== '(' && !value.includes('${') && open.length < 50) {
      found.push({
        key: open.flatMap((one) => one.key || []).join('.'),
        value: value.replace(/\\(.)/g, '$1'),
        objects: open.flatMap(({ sign, id }) => (sign === '{' ? id : [])),
      });
    }
  }
  return found;
}

export const valuesAt = (literals: Literal[], key: string) =>
  literals.filter((literal) => literal.key === key).map(({ value }) => value);

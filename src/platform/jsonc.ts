import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { badInput } from '../domain/problem';

/** JSON as people write it, with comments and trailing commas. Undefined if it holds no value. */
export function parseJsonc(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return value;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw badInput(`${name} is not valid UTF-8 JSON: ${printParseErrorCode(errors[0].error)} on line ${line}.`);
}

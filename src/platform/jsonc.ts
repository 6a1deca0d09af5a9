import { parse, printParseErrorCode, visit, type ParseError } from 'jsonc-parser';
import { badInput } from '../domain/problem';

const DEEPEST = 100;

/** The parser, and all that reads its result, would run out of stack. */
function refuseDeepNesting(text: string, name: string): void {
  let depth = 0;
  const enter = (_offset: number, _length: number, line: number) => {
    if (++depth <= DEEPEST) return;
    throw badInput(
      `${name} nests more than ${DEEPEST} levels deep, on line ${line + 1}. Check its brackets.`,
    );
  };
  const leave = () => {
    depth--;
  };
  visit(text, { onArrayBegin: enter, onObjectBegin: enter, onArrayEnd: leave, onObjectEnd: leave });
}

/** JSON as people write it, with comments and trailing commas. Undefined if it holds no value. */
export function parseJsonc(text: string, name: string): unknown {
  refuseDeepNesting(text, name);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return value;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw badInput(`${name} is not valid UTF-8 JSON: ${printParseErrorCode(errors[0].error)} on line ${line}.`);
}

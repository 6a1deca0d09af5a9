import { matchAt, readArguments, readLiteral, type Dialect, type Read } from './literals';

/** A call that an issue quotes, and what it says that the call should give. */
export interface CallExample {
  call: string;
  expected: string;
  /** Set where the issue says "about": the number of decimals that it gives. */
  decimals?: number;
}

const MAX_CALLS = 50;
const MAX_EXAMPLES = 5;
const LONGEST_CALL = 2000;
/** How far after a call its expected value may end. */
const REACH = 3000;
const LEAD = 200;

const CONVERSIONS: Record<Dialect, RegExp> = {
  python: /(?<![\w.])(?:list|tuple|set|dict|sorted|len|str)\($/,
  javascript: /(?:(?<![\w.])(?:Array\.from|String)\(|\[\.\.\.)$/,
};
const GIVE =
  '(?:return|be|give|equal|yield|produce|print|output|get|see|(?:evaluate|come) to|result in)(?: equal to)?';
const SOFTENER = '(?:(?:really|actually|instead|just|simply|always|still) )?';
const NOUN = '(?:result|output|value|answer|behaviou?r|return value)';
const CUE = new RegExp(
  [
    `(?:should|must|ought to|supposed to|needs? to) ${SOFTENER}${GIVE}`,
    'should have (?:been|returned|given)',
    `(?:expect(?:ed|s|ing)?|want(?:ed)?)(?: (?:it|this|that|the ${NOUN}))?(?: to ${GIVE})?(?: ${NOUN})?(?: is| was| would be)?`,
    `(?:correct|right|desired) ${NOUN}(?: is| would be)?`,
    'instead of|rather than',
  ]
    .map((cue) => `\\b(?:${cue})\\b`)
    .join('|'),
  'gi',
);
const NEGATED = /(?:n['’]t|\bnot|\bnever) $/i;
const ABOUT = /[\s:*]*(?:about|approximately|approx\.|roughly|around|close to|~|≈)/iy;
const BEFORE_VALUE = /(?:```\w*\n|[\s:*=`#>]|\/\/)*/y;
/** Rules out the start of something longer: `3 times as many`, `2 + n`, `1,000`, `[1].concat(x)`. */
const AFTER_VALUE =
  /[ \t]*(?:$|[\r\n`;)!?#]|\*\*(?!\s*\w)|\/\/|[.,](?!\w)|(?:but|instead|rather|not|and|because|since|here|got)\b)| \(/iy;

function valueAt(text: string, start: number, dialect: Dialect): Omit<CallExample, 'call'> | undefined {
  const about = matchAt(ABOUT, text, start);
  const from = matchAt(BEFORE_VALUE, text, about?.end ?? start)?.end ?? start;
  const value = readLiteral(text, from, dialect);
  if (!value || !matchAt(AFTER_VALUE, text, value.end)) return undefined;
  if (!about) return { expected: value.code };
  const digits = /^-?\d+(?:\.(\d+))?$/.exec(value.code);
  return digits ? { expected: value.code, decimals: digits[1]?.length ?? 0 } : undefined;
}

/** What leads up to a call, and what then stands between it and its expected value. */
const FORMS: [before: RegExp, between: RegExp][] = [
  [/\bassert[ (]$/, / *===? */y],
  [/\bassert(?:\.(?:deep|strict|deepStrict)?[eE]qual|Equals?)\($/, /, */y],
  [/\bexpect\($/, /\)\.(?:toBe|toEqual|toStrictEqual|to\.(?:deep\.)?equal|to\.eql)\(/y],
  [/\b(?:expect(?:ed|s)?|want(?:ed)?) `?$/i, new RegExp(`\`? to ${GIVE}`, 'iy')],
];
/** A doctest, or a call with an arrow. It may as well show today's wrong value, so it counts last. */
const SHOWN: typeof FORMS = [
  [/(?:^|\n) *(?:>>>|>) (?:print\()?$/, /\)?[ \t]*\r?\n/y],
  [/(?:)/, /[`;)]* *(?:(?:\/\/|#) *)?(?:=>|->|→|===?)/y],
];

function byForm(forms: typeof FORMS, before: string, after: string, dialect: Dialect) {
  for (const [lead, between] of forms) {
    const gap = lead.test(before) ? matchAt(between, after, 0) : undefined;
    if (gap) return valueAt(after, gap.end, dialect);
  }
  return undefined;
}

function byWords(after: string, dialect: Dialect) {
  for (const cue of after.matchAll(CUE)) {
    if (NEGATED.test(after.slice(Math.max(0, cue.index - 8), cue.index))) continue;
    const value = valueAt(after, cue.index + cue[0].length, dialect);
    if (value) return value;
  }
  return undefined;
}

/** The call whose name stands at `start`, with a conversion around it such as `list(…)`. */
function callAt(text: string, start: number, name: string, dialect: Dialect) {
  const opening = start + name.length + 1;
  const given = readArguments(text.slice(opening, opening + LONGEST_CALL), 0, dialect);
  if (!given) return undefined;
  const call: Read = { code: `${name}(${given.code})`, end: opening + given.end };
  // The module's name may stand before the function's.
  const lead = text.slice(Math.max(0, start - LEAD), start);
  const before = lead.replace(/(?<![\w$])(?:[\w$]+\.)+$/, '');
  const conversion = CONVERSIONS[dialect].exec(before)?.[0];
  const closer = conversion?.startsWith('[') ? ']' : ')';
  if (conversion && text[call.end] === closer) {
    const code = conversion + call.code + closer;
    return { code, end: call.end + 1, before: before.slice(0, -conversion.length) };
  }
  // What is said of `f(1).length` or `g(f(1))` is not said of `f(1)`.
  const partOfMore =
    /^(?:\.\w|[[(]| [-+*/%] )/.test(text.slice(call.end, call.end + 3)) ||
    /(?<!\b(?:print|log|expect|assert|\w{0,10}[eE]quals?))(?<=\w)\($/.test(before);
  return partOfMore ? undefined : { ...call, before };
}

/** The examples of calls to the function `name` in an issue. */
export function findExamples(issue: string, name: string, dialect: Dialect): CallExample[] {
  const starts = [...issue.matchAll(/(?<![\w$])[\w$]+(?=\()/g)]
    .filter(([word]) => word === name)
    .slice(0, MAX_CALLS)
    .map(({ index }) => index);
  const stated = new Map<string, CallExample>();
  const shown = new Map<string, CallExample>();
  for (const [index, start] of starts.entries()) {
    const call = callAt(issue, start, name, dialect);
    if (!call) continue;
    const after = issue.slice(call.end, Math.min(starts[index + 1] ?? Infinity, call.end + REACH));
    const said = byForm(FORMS, call.before, after, dialect) ?? byWords(after, dialect);
    const value = said ?? byForm(SHOWN, call.before, after, dialect);
    // Of two sessions with one call, the second usually shows what is wanted.
    if (value) (said ? stated : shown).set(call.code, { call: call.code, ...value });
  }
  return [...(stated.size > 0 ? stated : shown).values()].slice(0, MAX_EXAMPLES);
}

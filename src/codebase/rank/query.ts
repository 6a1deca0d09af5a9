import { draftFromText } from '../../domain/issues/issue';
import { countTerms } from '../words';

export type Terms = Map<string, number>;

export interface NameUse {
  inTitle: boolean;
  inProse: boolean;
  /** Spelled, quoted or called like code somewhere. */
  asCode: boolean;
}

/** An issue, taken apart. Its title, prose and code are searched separately, since they mislead in different ways. */
export interface Query {
  title: string;
  /** The title, and whatever was added to the issue to sharpen it. */
  headline: string;
  prose: string;
  code: string;
  terms: { title: Terms; prose: Terms; code: Terms };
  allTerms: Terms;
  /** Every word of the issue that might name a definition. */
  names: Map<string, NameUse>;
  /** Those that only the additions hold. They may be a model's guesses, so the issue never "names" them. */
  addedNames: Map<string, NameUse>;
}

const MOST_CHARACTERS = 30_000;
const LONGEST_LINE = 2000;
const MOST_TERMS = 150;

const MOST_NAMES = 300;

// Words about reporting a problem. They are rare in code, so they would pass for specific ones.
const REPORT_TERMS = countTerms(
  `bug issue problem expected behavior behaviour actual actually reproduce reproduction repro steps describe
  description please thanks thank hi hello wrong incorrect incorrectly correct correctly properly work works
  doesn don didn isn cannot seems think believe like also just only following example happens currently fix
  broken am ve ll any some all about here there however because get got see try tried want need use using way
  possible maybe probably sure something even still now very really able above below since instead feature
  screenshot http https www com github org`,
);

const TEMPLATE_LINE = /^\s*(#{1,6} .{0,60}|\*\*[^*]{1,80}\*\*:?|[-*] \[[ xX]\].*)\s*$/;
const LOOKS_LIKE_A_NAME = /`|[a-z]_[a-z]|\w\(\)/;
const ENVIRONMENT =
  /version|\b(os|platform|browser|python|node|ruby|windows|linux|ubuntu|macos)\b|^\W*[\w.-]+[ =:@v]+\d+\.\d+\S*\s*$/i;
const CODE_LINE = /^( {4}|\t|>>> |\$ |In \[|Out\[|Traceback|\s*File "|\s*at \S+ ?\()|[;{}]\s*$/;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const ASCII_NAME = /[A-Za-z_$][\w$]*/g;

export function readQuery(text: string, extra: string[]): Query {
  const { title, body } = draftFromText(text);
  const headline = [title, ...extra].join('\n').slice(0, MOST_CHARACTERS);
  const { prose, code } = splitBody(body);
  const terms = { title: termsOf(headline), prose: termsOf(prose), code: termsOf(code) };
  const allTerms: Terms = new Map();
  for (const [term, count] of Object.values(terms).flatMap((part) => [...part])) {
    allTerms.set(term, (allTerms.get(term) ?? 0) + count);
  }
  const names = namesIn(title, prose, code);
  const added = [...namesIn(headline.slice(title.length), '', '')].filter(([name]) => !names.has(name));
  return { title, headline, prose, code, terms, allTerms, names, addedNames: new Map(added) };
}

function splitBody(body: string): { prose: string; code: string } {
  const prose: string[] = [];
  const code: string[] = [];
  let fenced = false;
  const visible = body.replace(/<!--[^]*?(-->|$)/g, '');
  for (const line of visible.split('\n').map((whole) => shorten(whole, LONGEST_LINE))) {
    if (/^\s*(```|~~~)[^`]*$/.test(line)) fenced = !fenced;
    else if (isAboutVersions(line)) continue;
    else if (fenced || CODE_LINE.test(line)) code.push(line);
    else if (!TEMPLATE_LINE.test(line) || LOOKS_LIKE_A_NAME.test(line)) prose.push(withoutLinks(line));
  }
  // A long log repeats itself, but for its numbers.
  const distinct = (lines: string[]) => [
    ...new Map(lines.map((line) => [line.replace(/\d+/g, ''), line])).values(),
  ];
  return {
    prose: shorten(distinct(prose).join('\n'), MOST_CHARACTERS),
    code: shorten(distinct(code).join('\n'), MOST_CHARACTERS),
  };
}

/** "Node version: 22.1", but not a sentence that happens to give a version. */
const isAboutVersions = (line: string) =>
  line.length <= 100 &&
  /\d\.\d/.test(line) &&
  ENVIRONMENT.test(line) &&
  !LOOKS_LIKE_A_NAME.test(line) &&
  (line.match(/\b[a-z]{2,}\b/g) ?? []).length <= 4;

/** Keeps both ends: a report starts with the problem and a log ends with it. */
const shorten = (text: string, most: number) =>
  text.length <= most ? text : `${text.slice(0, most / 2)}\n${text.slice(-most / 2)}`;

/** Of a link only the page and anchor say anything: they often name the feature. */
const withoutLinks = (line: string) =>
  line.replace(/!\[[^\]]{0,200}\]\([^)]{0,500}\)|<img [^>]{0,500}>/g, ' ').replace(
    /https?:\/\/[^\s)>\]]+/g,
    (link) =>
      link
        .split('/')
        .slice(3)
        .filter(Boolean)
        .at(-1)
        ?.replace(/\.html?/, '') ?? '',
  );

function termsOf(text: string): Terms {
  const all = [...countTerms(text)];
  const specific = all.filter(([term]) => !REPORT_TERMS.has(term));
  if (specific.length <= MOST_TERMS) return new Map(specific);
  return new Map([...specific.slice(0, (MOST_TERMS * 2) / 3), ...specific.slice(-MOST_TERMS / 3)]);
}

function namesIn(title: string, prose: string, code: string): Query['names'] {
  const names: Query['names'] = new Map();
  for (const text of [title, prose, code]) {
    // The second pattern finds a name inside a sentence that has no spaces.
    for (const { 0: name, index } of [...text.matchAll(NAME), ...text.matchAll(ASCII_NAME)]) {
      if (name.length < 2 || (names.size >= MOST_NAMES && !names.has(name))) continue;
      const found = names.get(name) ?? { inTitle: false, inProse: false, asCode: false };
      found.inTitle ||= text === title;
      found.inProse ||= text === prose;
      found.asCode ||=
        /_|.\p{Lu}/u.test(name) ||
        /[`.#:]/.test(text.charAt(index - 1)) ||
        /^([`(]|\.\w|::)/.test(text.slice(index + name.length, index + name.length + 2));
      names.set(name, found);
    }
  }
  return names;
}

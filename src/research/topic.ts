import type { ResearchSource } from '../domain/research';
import {
  errorsIn,
  isOwnMessage,
  linksIn,
  queryWords,
  versionIn,
  withoutInventories,
  type ErrorMessage,
} from './clues';
import type { Library } from './libraries/library';
import { librariesNamed } from './libraries/named';
import { subjectTerms } from './relevance';
import type { SourcePage } from './summary';

export interface ResearchQuestion {
  /** The issue or the user's question, title first. */
  text: string;
  /** The files that it is about, best first; dependencies are looked for beside them. */
  files: string[];
  /** What those files contain, to see what they import. */
  code?: string;
  /** Names that the repository defines. They mean nothing elsewhere, and are not sent. */
  ownNames?: string[];
  /** Where the repository's own error messages are looked for. */
  commit?: string;
  /** Research even if the text gives no reason to. */
  unsure?: boolean;
  /** The cause is known: look for what others did about it. */
  remedy?: boolean;
}

/** What to ask the sources. */
export interface Topic {
  /** Why; empty if nothing calls for research. */
  reasons: string[];
  libraries: Library[];
  links: string[];
  /** Fit to be sent. Empty if only links are to be read. */
  words: string[];
  /** Choose passages, on this machine. */
  terms: string[];
  /** Names as code spells them. */
  names: string[];
  remedy: boolean;
}

/** One thing to ask of one source. */
export interface SourceQuery {
  source: ResearchSource;
  query: string;
  run(signal: AbortSignal): Promise<SourcePage[]>;
}

const LONGEST_TEXT = 30_000;
const CODE_NAME = /(?<=[`.:])[A-Za-z_]\w{2,}(?=[`(])|\b[A-Za-z_]\w{2,}(?=\()|\b[A-Za-z][a-z]+[A-Z_]\w+/g;

export const nameWithVersion = ({ name, version }: Library) => (version ? `${name} ${version}` : name);

/** A trace ends with its error in Python and begins with it elsewhere, so both ends are tried. */
async function foreignError(root: string, commit: string, text: string): Promise<ErrorMessage | undefined> {
  const errors = errorsIn(text);
  for (const error of new Set([...errors.slice(-1), ...errors.slice(0, 1)]))
    if (!(await isOwnMessage(root, commit, error))) return error;
  return undefined;
}

export async function topicOf(root: string, question: ResearchQuestion, web: boolean): Promise<Topic> {
  const { files, code = '', commit = 'HEAD', unsure = false, remedy = false } = question;
  const text = withoutInventories(question.text.slice(0, LONGEST_TEXT));
  const ownNames = new Set(question.ownNames);
  const libraries = await librariesNamed(root, files, text, code);
  const error = web ? await foreignError(root, commit, text) : undefined;
  const version = web && libraries.length === 0 ? versionIn(text) : undefined;
  const links = web ? linksIn(text) : [];
  const toSearch = [
    ...libraries.map((library) => `It names ${nameWithVersion(library)}.`),
    ...(version ? [`It names ${version}.`] : []),
    ...(error ? ['Its error message is not from this repository.'] : []),
    ...(web && unsure ? ['Confidence is low.'] : []),
  ];

  const libraryTerms = subjectTerms(libraries.map(({ name }) => name).join(' '));
  const isLibrary = (word: string) => libraries.some(({ name }) => name.toLowerCase() === word.toLowerCase());
  const subject = error ? `${error.name} ${error.message}` : (text.split('\n', 1)[0] ?? '');
  const words = queryWords(`${version ?? ''} ${subject}`, ownNames).filter((word) => !isLibrary(word));
  return {
    reasons: [...toSearch, ...(links.length > 0 ? ['It links to other pages.'] : [])],
    libraries,
    links,
    words: toSearch.length > 0 ? words : [],
    // A library's own name is on every page of its documentation.
    terms: subjectTerms(text).filter((term) => !libraryTerms.includes(term)),
    names: [...new Set(text.match(CODE_NAME))]
      .filter((name) => !ownNames.has(name) && !isLibrary(name))
      .slice(0, 30),
    remedy,
  };
}

import { countTerms } from '../codebase/words';
import { roleOf } from '../codebase/rank/roles';
import { MASK, redact } from '../domain/redact';
import { git } from '../git/run';

const MAX_LINKS = 3;
const MAX_QUERY_WORDS = 8;

const LINK = /https?:\/\/[^\s<>"'`)\]]+/g;
const MEDIA = /\.(png|jpe?g|gif|svg|webp|mp4|mov|zip|gz|pdf)$|\/user-attachments\//i;

/** The pages that the prose links to. An address in code is the program's input, not something to read. */
export function linksIn(text: string): string[] {
  const prose = text.replace(/```[^]*?(```|$)|`[^`\n]*`/g, '');
  const links = (prose.match(LINK) ?? [])
    .map((link) => link.replace(/[.,;:!?*]+$/, ''))
    .filter((link) => URL.canParse(link) && redact(link) === link && !MEDIA.test(link))
    .filter(
      (link) => !new URL(link).username && !/[?&][\w-]*(token|key|sig|secret|auth|pass)[\w-]*=/i.test(link),
    );
  return [...new Set(links)].slice(0, MAX_LINKS);
}

/** A line that contains only a name and a version, as `pip list`, `npm ls` and envinfo print them. */
const INSTALLED = String.raw`^[^\w@\n]{0,20}[\w@/.-]{1,100}[ :=@"]{1,60}[v^~]?\d+\.\d[\w.+",-]{0,30}(?: => \S+)? *(?:\n|$)`;
const INVENTORY = new RegExp(`(?:${INSTALLED}){3,}`, 'gm');

/** A list of all that is installed implicates none of it. */
export const withoutInventories = (text: string) => text.replace(INVENTORY, '');

export interface ErrorMessage {
  /** Such as `TypeError`, `TS2345` or `ERR_REQUIRE_ESM`; empty if it has none. */
  name: string;
  message: string;
}

const ERROR =
  /\b(?:(\w{0,40}(?:Error|Exception|Warning))(?: \[(\w{1,40})\])?|(?:error|panic|fatal)(?:\[(\w{1,8})\]| (TS\d{3,5}))?): +([^\n]{8,300})/g;

/** Error messages as programs print them. A failed assertion only repeats a test. */
export const errorsIn = (text: string): ErrorMessage[] =>
  [...text.matchAll(ERROR)]
    .map(([, type = '', code, rust, typescript, message = '']) => ({
      name: code ?? rust ?? typescript ?? type,
      message: message.replace(/`+\.?\s*$/, '').trim(),
    }))
    .filter(({ name }) => !name.startsWith('Assertion'));

const SHARE_OF_OWN_WORDS = 0.6;

/** Whether one line of the repository's source contains most of the message. The rest may be filled in as it runs. */
export async function isOwnMessage(
  root: string,
  commit: string,
  { message }: ErrorMessage,
): Promise<boolean> {
  const fixed = message.replace(/(['"`])[^'"`]*\1/g, '\n');
  const words = fixed.match(/\p{L}+/gu) ?? [];
  const pairs = [...fixed.matchAll(/(?<!\p{L})(?=(\p{L}+ \p{L}+))/gu)].map(([, pair = '']) => pair);
  const rarest = pairs.sort((a, b) => b.length - a.length).slice(0, 3);
  if (rarest.length === 0) return false;
  const output = await git(root, ['grep', '-IFz', '--no-color', '--max-count=5', '-f', '-', commit], {
    input: rarest.join('\n'),
    accept: [1],
  });
  return output.split('\n').some((row) => {
    const [name = '', line = ''] = row.split('\0');
    const held = new Set(line.slice(0, 1000).match(/\p{L}+/gu));
    const isOwn = ['source', 'config'].includes(roleOf(name.slice(commit.length + 1)));
    return isOwn && words.filter((word) => held.has(word)).length >= SHARE_OF_OWN_WORDS * words.length;
  });
}

const UPGRADE =
  /\b(?:since|after|with|on|under|(?:upgrad|updat|bump|mov|migrat)\w* to) ([A-Za-z][\w.-]{1,30})[ @]v?(\d+(?:\.\d+){1,2}|\d{1,2}\b(?=[,.]? ?$|,))/im;
const NOT_A_PRODUCT = /^(version|line|page|step|value|price|of|the|a|an|v)$/i;

/** Something that is no dependency, named with its version as a cause: "since Node 22.3". */
export function versionIn(text: string): string | undefined {
  const [, name, version] = UPGRADE.exec(text) ?? [];
  return name && !NOT_A_PRODUCT.test(name) ? `${name} ${version ?? ''}` : undefined;
}

/** Paths, addresses, long numbers and whatever else is particular to one machine or person. */
const PARTICULAR =
  /[/\\@=]|\d[.:-]\d+[.:-]\d+[.:-]\d|\d{6}|^(?=.*\d)[\w.+-]{16,}$|\.(com|net|org|io|dev|local|internal|corp|lan)\b/;

/**
 * Words that are fit to be sent to a search engine: no secret, nothing particular to the user, none of the
 * repository's own names, and no operator of a query language.
 */
export function queryWords(text: string, ownNames: ReadonlySet<string>): string[] {
  const words = redact(text)
    .replaceAll(MASK, ' ')
    .split(/\s+/)
    .filter((word) => !PARTICULAR.test(word.replace(/^\W+|\W+$/g, '')) && !word.includes('/'))
    .flatMap((word) => word.match(/[\p{L}\p{N}_]+(?:[.'’-][\p{L}\p{N}_]+)*/gu) ?? [])
    .filter((word) => countTerms(word).size > 0 && !word.split('.').some((part) => ownNames.has(part)));
  return [...new Set(words)].slice(0, MAX_QUERY_WORDS);
}

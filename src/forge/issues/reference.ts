import type { Origin } from '../../domain/issue';

/** What is left out is that of the repository's remote. */
export type IssueReference = Pick<Origin, 'number'> & Partial<Origin>;

const ISSUE_PATH = /^\/([\w.-]+)\/([\w.-]+)\/issues\/([1-9]\d{0,9})\/?$/;
const SHORT = /^(?:([\w.-]+)\/([\w.-]+))?#([1-9]\d{0,9})$/;

export const isAddress = (text: string) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);

/** The issue at an address of GitHub's shape, on whatever host. */
export function originAt(address: string): Origin | undefined {
  if (!isAddress(address)) return undefined;
  const { hostname, origin, pathname } = new URL(address);
  const [, owner, repository, number] = ISSUE_PATH.exec(pathname) ?? [];
  if (!owner || !repository) return undefined;
  const host = hostname.replace(/^www\.(?=github\.com$)/, '');
  return { host, owner, repository, number: Number(number), url: origin + pathname };
}

/** Reads `#12`, `owner/repository#12` or an issue's address, if that is all of the text. */
export function parseReference(text: string): IssueReference | undefined {
  const [, owner, repository, number] = SHORT.exec(text.trim()) ?? [];
  if (!number) return originAt(text.trim());
  return { number: Number(number), ...(owner && { owner, repository }) };
}

/** GitHub ignores letter case in names. */
export const keyOf = ({ host, owner, repository, number }: Omit<Origin, 'url'>) =>
  `${host}/${owner}/${repository}#${number}`.toLowerCase();

/** The key and origin that an issue's address gives it. */
export function identityAt(address: string | undefined): { key?: string; origin?: Origin } {
  if (!address || !isAddress(address)) return {};
  const origin = originAt(address);
  if (origin) return { key: keyOf(origin), origin };
  // Any other link, such as the page on which a bug shows, may be the same for many issues.
  return /\/(-\/(issues|work_items)\/\d+|browse\/\w+-\d+)$/.test(address) ? { key: address } : {};
}

import type { Origin } from '../../domain/issues/issue';

/** What is left out is that of the repository's remote. */
export type IssueReference = Pick<Origin, 'number'> & Partial<Origin>;

const ISSUE_PATH =
  /^\/([\w.-]+(?:\/[\w.-]+)*?)\/([\w.-]+)\/(?:issues|-\/issues|-\/work_items)\/([1-9]\d{0,9})\/?$/;
const SHORT = /^(?:([\w.-]+(?:\/[\w.-]+)*)\/([\w.-]+))?#([1-9]\d{0,9})$/;

export const isAddress = (text: string) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);

/** The issue at an address of a forge's shape, on whatever host. */
export function parseAddress(address: string): Origin | undefined {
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
  if (!number) return parseAddress(text.trim());
  return { number: Number(number), ...(owner && { owner, repository }) };
}

/** Forges ignore letter case in names. */
export const keyOf = ({ host, owner, repository, number }: Omit<Origin, 'url'>) =>
  `${host}/${owner}/${repository}#${number}`.toLowerCase();

/** The key and origin that an issue's address gives it. */
export function identityAt(address: string | undefined): { key?: string; origin?: Origin } {
  if (!address || !isAddress(address)) return {};
  const origin = parseAddress(address);
  // Only GitLab nests its repositories. Elsewhere a longer path is some other tracker's.
  if (origin && (!origin.owner.includes('/') || address.includes('/-/')))
    return { key: keyOf(origin), origin };
  // Any other link, such as the page on which a bug shows, may be the same for many issues.
  return /\/(-\/(issues|work_items)\/\d+|browse\/\w+-\d+)$/.test(address) ? { key: address } : {};
}

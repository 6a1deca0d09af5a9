import { shorten } from '../../domain/text';
import type { IssueType } from '../../domain/job/understanding';
import { gitFields } from '../../git/run';
import { asPlainText } from './text';

const WIDTH = 72;
const SAMPLED_COMMITS = 40;
const CONVENTIONAL = /^(?:fix|feat|chore|docs|refactor|test|build|ci|perf|style|revert)(?:\((.+?)\))?!?: /;
/** As in "net/http: " or "[parser] ". */
const AREA = /^(?:[\w./-]+: |\[[\w./ -]+\] )/;
const TICKET = /[A-Z]+-\d+/;
const CONVENTIONAL_TYPES: Record<IssueType, string> = {
  bug: 'fix',
  feature: 'feat',
  refactor: 'refactor',
  docs: 'docs',
  other: 'chore',
};

export interface CommitMessage {
  title: string;
  body: string;
}

export const textOfMessage = ({ title, body }: CommitMessage) => `${`${title}\n\n${body}`.trim()}\n`;

const subjectsOf = (root: string, paths: string[] = []) =>
  gitFields(
    root,
    [
      'log',
      '-z',
      '--no-merges',
      '--no-show-signature',
      `-${SAMPLED_COMMITS}`,
      '--format=%s',
      'HEAD',
      '--',
      ...paths,
    ],
    { env: { GIT_LITERAL_PATHSPECS: '1' } },
  );

const mostly = (subjects: string[], pattern: RegExp) =>
  subjects.filter((subject) => pattern.test(subject)).length > subjects.length / 2;

function commonest(values: (string | undefined)[]): string | undefined {
  const count = (value: string) => values.filter((other) => other === value).length;
  return values.filter((value) => value !== undefined).sort((a, b) => count(b) - count(a))[0];
}

/** `nearby` are the subjects of commits to the same files, which say what this part is called. */
function prefixFor(subjects: string[], nearby: string[], type: IssueType): string {
  if (mostly(subjects, CONVENTIONAL)) {
    const scopes = nearby.map((subject) => CONVENTIONAL.exec(subject)?.[1]);
    const scope = mostly(subjects, /^\w+\(/) && commonest(scopes);
    return `${CONVENTIONAL_TYPES[type]}${scope ? `(${scope})` : ''}: `;
  }
  const areas = nearby.map((subject) => AREA.exec(subject)?.[0]).filter((area) => !TICKET.test(area ?? ''));
  return (mostly(subjects, AREA) && commonest(areas)) || '';
}

const wrapped = (paragraph: string) =>
  paragraph.replace(new RegExp(String.raw`(?=.{${WIDTH + 1}})(.{1,${WIDTH}}|\S+) `, 'gy'), '$1\n');

/** A commit message in the style of the repository's recent ones. The words given stay text. */
export async function commitMessage(
  root: string,
  change: { title: string; paragraphs: string[]; type: IssueType; paths: string[] },
): Promise<CommitMessage> {
  const [subjects, nearby] = await Promise.all([
    subjectsOf(root),
    subjectsOf(root, change.paths.slice(0, 20)),
  ]);
  const prefix = prefixFor(subjects, nearby, change.type);
  const bare = subjects.map((subject) => subject.replace(CONVENTIONAL, '').replace(AREA, ''));
  const inCase = (word: string) =>
    mostly(bare, /^\p{Ll}/u) ? word.toLowerCase() : word.charAt(0).toUpperCase() + word.slice(1);
  // Only a plain word changes case: `cartTotal` and `HTTP` stay as they are.
  const words = asPlainText(change.title)
    .replace(CONVENTIONAL, '')
    .replace(/\.$/, '')
    .replace(/^\p{L}\p{Ll}*(?= |$)/u, inCase);
  return {
    title: shorten(prefix + words + (mostly(bare, /\.$/) ? '.' : ''), WIDTH),
    body: change.paragraphs.map(asPlainText).filter(Boolean).map(wrapped).join('\n\n'),
  };
}

import { redact } from '../../domain/redact';

const REFERENCE = String.raw`[\w./-]{0,200}[#!]\d+|GH-\d+|https?://\S+/(?:issues|work_items|pulls?)/\d+`;
/** GitHub's words, with those that GitLab and Gitea add. */
const ACTING = String.raw`(?:clos|resolv)(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|(?:implement|reopen)(?:s|ed|ing)?`;
const CLOSING = new RegExp(String.raw`(${ACTING})([:\s]*(?:issues? *)?)(${REFERENCE})`, 'gi');
const SKIPS_CHECKS = /\[(skip[ -](?:ci|actions)|(?:ci|actions)[ -]skip|no[ -]ci)\]/gi;
const MENTION = /(?<![a-z\d])@(?=\w)/gi;
const ZERO_WIDTH_SPACE = '\u200b';

/** One line with no secret, and none of the words by which a forge closes an issue or skips its checks. */
const neutralised = (text: string) =>
  redact(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/(?![\u200c\u200d])\p{Cf}/gu, '')
    .trim()
    .replace(CLOSING, '$1$2($3)')
    .replace(SKIPS_CHECKS, '($1)');

const unmentioned = (text: string) => text.replace(MENTION, `@${ZERO_WIDTH_SPACE}`);

/** An issue's or a model's words, for a commit message or a title. */
export const asPlainText = (text: string) => unmentioned(neutralised(text));

const escaped = (prose: string) =>
  unmentioned(prose)
    .replaceAll('`', "'")
    .replace(/[\\*_[\]<>&~$]/g, '\\$&');

/** The same for a description: code spans stay, and nothing else is markup. */
export const asMarkdown = (text: string) =>
  neutralised(text)
    .split(/((?<!`)`[^`]+`(?!`))/)
    .map((piece, index) => (index % 2 === 1 ? piece : escaped(piece)))
    .join('')
    .replace(/^(\d*)([#+=.)-])/, '$1\\$2');

export const asTableCell = (text: string) => asMarkdown(text).replaceAll('|', '\\|');

export const asCode = (text: string) => `\`${text.replaceAll('`', "'")}\``;

import { shorten } from '../domain/text';

const ZERO_WIDTH_SPACE = '\u200b';

/** Notifications turn `[x](command:y)` into a link, and pickers `$(x)` into an icon. This keeps both as text. */
export const inert = (text: string) => text.replace(/(?<=[\]$])\(/g, `${ZERO_WIDTH_SPACE}(`);

export const quoted = (title: string) => `"${shorten(title, 60)}"`;

export const sizeOf = (bytes: number) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** Backticks that touch would pair up otherwise in Markdown, and let out what is between them. */
const CODE = /(?<!`)(`[^`]+`)(?!`)/;

/** Markdown that reads as this text, on one line. Nothing is formatted but `code`. */
export const asMarkdown = (text: string) =>
  text
    .trim()
    .replace(/\s+/g, ' ')
    .split(CODE)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/[!-/:-@[-`{-~]/g, '\\$&')))
    .join('');

import type { Usage } from '../src/domain/model';

const whole = new Intl.NumberFormat('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const dollars = (amount: number) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;

const cached = ({ cachedTokens }: Usage, numbers: Intl.NumberFormat) =>
  cachedTokens ? ` (${numbers.format(cachedTokens)} cached)` : '';

export const tokens = (usage: Usage) =>
  `${compact.format(usage.inputTokens + usage.outputTokens)} tokens${cached(usage, compact)}`;

export const tokensInAndOut = (usage: Usage) =>
  `${whole.format(usage.inputTokens)} tokens in${cached(usage, whole)}, ${whole.format(usage.outputTokens)} out`;

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return seconds % 60 === 0 || minutes >= 10 ? `${minutes} min` : `${minutes} min ${seconds % 60} s`;
}

/** Most runs of a test file are over within a second or two. */
export const runTime = (milliseconds: number) =>
  milliseconds < 10_000 ? `${(milliseconds / 1000).toFixed(1)} s` : duration(milliseconds);

export const day = new Intl.DateTimeFormat('en', { dateStyle: 'medium' }).format;

export interface Location {
  path: string;
  start?: number;
  end?: number;
}

export const lines = ({ start, end }: Location) =>
  end === undefined || end === start ? `${start}` : `${start}–${end}`;

export const location = (place: Location) =>
  place.start === undefined ? place.path : `${place.path}:${lines(place)}`;

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Joins the facts that are there into one line. */
export const facts = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');

export const SUBMIT_KEYS = navigator.userAgent.includes('Mac') ? '⌘Enter' : 'Ctrl+Enter';

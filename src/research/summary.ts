import { redact } from '../domain/redact';
import { cutMiddle, estimateTokens } from '../models/budget';
import { bestMatches } from './relevance';

/** Text that a source has found, before it is judged. */
export interface SourcePage {
  title: string;
  url?: string;
  text: string;
  /** Somebody chose it for this issue, so its opening will do where no passage matches. */
  chosen?: boolean;
}

const PASSAGE_CHARACTERS = 600;
const SUMMARY_TOKENS = 350;
const MIN_SHARED_TERMS = 2;
/** A passage that scores under this share of the best one is padding. */
const SHARE_OF_BEST = 0.5;

const HIDDEN = /<!--[^]*?(?:-->|$)|[\p{Cf}\u{e0000}-\u{e007f}]|!\[[^[\]\n]*\]\([^()\n]*\)/gu;
const HEADING = /^#{1,6} /;
const UNDERLINE = /^([=~^-])\1{2,}$/;
/** In a changelog, "Fixed" means little without the version above it. */
const VERSION = /\d+\.\d+/;

interface Passage {
  heading: string;
  text: string;
}

/** Runs of whole paragraphs under one heading. A long paragraph is split between its lines. */
function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  const lines = redact(text.replace(HIDDEN, '')).split(/\r?\n/);
  let [heading, release, open, fenced] = ['', '', '', false];
  const close = () => {
    if (open.trim()) passages.push({ heading, text: open.trim() });
    open = '';
  };
  for (const [index, line] of lines.entries()) {
    if (/^\s*(```|~~~[a-z])/.test(line)) fenced = !fenced;
    if (!fenced && UNDERLINE.test(line)) continue;
    if (!fenced && line.trim() && (HEADING.test(line) || UNDERLINE.test(lines[index + 1] ?? ''))) {
      close();
      const title = line.replace(HEADING, '').slice(0, 100);
      if (VERSION.test(title)) release = title;
      heading = release && release !== title ? `${release}: ${title}` : title;
      continue;
    }
    const full = !fenced && !line.trim() ? PASSAGE_CHARACTERS / 2 : PASSAGE_CHARACTERS;
    if (open.length > full) close();
    open += `${line.slice(0, 2 * PASSAGE_CHARACTERS)}\n`;
  }
  close();
  return passages;
}

const withHeading = ({ heading, text }: Passage) => (heading ? `${heading}\n${text}` : text);

/**
 * The passages that are relevant to the terms, in the page's order; empty if none does. Quoting costs no model call
 * and cannot put words in a source's mouth.
 */
export function summarise(page: SourcePage, terms: string[]): string {
  const passages = passagesOf(page.text);
  const matches = bestMatches(passages, withHeading, terms).filter(
    ({ shared }) => shared >= MIN_SHARED_TERMS,
  );
  const best = matches.filter(({ score }) => score >= SHARE_OF_BEST * (matches[0]?.score ?? 0));
  const wanted = [...new Set([...best.map(({ item }) => item), ...(page.chosen ? passages : [])])];
  const kept = new Set<Passage>();
  let left = SUMMARY_TOKENS;
  for (const passage of wanted) {
    left -= estimateTokens(withHeading(passage));
    if (left < 0 && kept.size > 0) break;
    kept.add(passage);
  }
  const text = passages
    .filter((passage) => kept.has(passage))
    .map((passage, index, all) =>
      passage.heading === all[index - 1]?.heading ? passage.text : withHeading(passage),
    )
    .join('\n\n');
  return cutMiddle(text, SUMMARY_TOKENS);
}

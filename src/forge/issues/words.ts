import { Priority } from '../../domain/issue';

/** Lower case, with no accents or punctuation: `Won’t Fix` is `wont fix`. */
export const plain = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();

// Bare numbers are Linear's and Azure DevOps's, where 1 is the most urgent and 0 is none.
const PRIORITIES: Record<Priority, RegExp> = {
  urgent: /^(urgent|highest|very high|blocker|critical|immediate|p0|1)$/,
  high: /^(high|major|important|p1|2)$/,
  normal: /^(normal|medium|med|moderate|none|no priority|unprioritized|p2|3|0|)$/,
  low: /^(low|lowest|very low|minor|trivial|p[3-5]|4|5)$/,
};

/** Undefined for a word that is not known. In `2 - Medium`, the word counts. */
export function priorityNamed(text: string): Priority | undefined {
  const name = plain(text.replace(/\.0+$/, ''))
    .replace(/^p?\d (?=\p{L})/u, '')
    .replace(/(?<!^no) priority$/, '');
  return Priority.options.find((priority) => PRIORITIES[priority].test(name));
}

/** The most urgent that labels such as `priority::high`, `P1` or `urgent` name. */
export function priorityOfLabels(labels: string[]): Priority {
  const named = labels.map((label) => {
    const name = plain(label);
    const level = /^(?:priority|prio|p) (.+)$|^(.+) priority$|^(p\d|urgent|critical|blocker)$/.exec(name);
    return level ? priorityNamed(level.slice(1).join('')) : undefined;
  });
  return Priority.options.find((priority) => named.includes(priority)) ?? 'normal';
}

const CLOSED =
  /^(closed|done|resolved|fixed|completed?|finished|released|shipped|merged|cancell?ed|duplicate|rejected|declined|invalid|archived|wont ?(fix|do)|not planned|erledigt|geschlossen|fertig|termine|ferme|cerrado|hecho)\b/;

const STILL_OPEN = /\b(needs?|pending|a?waiting|by qa|in review)\b/;

export const meansClosed = (status: string) => CLOSED.test(plain(status)) && !STILL_OPEN.test(plain(status));

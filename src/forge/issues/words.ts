import { Priority, type Issue } from '../../domain/issues/issue';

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

const anyOf = (...words: string[]) => `(${words.join('|')})(?: |$)`;

const CLOSED = new RegExp(
  `^${anyOf(
    'closed|done|resolved|fixed|completed?|finished|released|shipped|merged',
    'cancell?ed|duplicated?|rejected|declined|invalid|archived|removed|deleted|obsolete|abandoned',
    'discarded|dropped|withdrawn|wont ?(fix|do)|will not (fix|do)|not planned|not a bug|by design|as designed',
    'works ?for ?me|works as (designed|intended)|(cannot|cant|unable to) reproduce|not reproducible',
    'erledigt|geschlossen|fertig|terminee?|fermee?|cerrad[oa]|hecho|fechado|concluido|chiuso|已关闭|已完成|完了',
  )}`,
);

const OPEN = new RegExp(
  `^${anyOf(
    'open(ed)?|new|to ?do|backlog|triage|untriaged|proposed|approved|accepted|committed|confirmed|unconfirmed',
    'active|assigned|planned|ready|selected|started|doing|wip|ongoing|blocked|on hold|paused|deferred|design',
    'in (progress|development|dev|test|testing|qa|review)|(code|under) review|review|testing|qa|draft',
    'unresolved|unstarted|not (started|done|fixed|resolved)',
    'offen|neu|in arbeit|zu erledigen|ouvert|a faire|en cours|abiert[oa]|en curso|por hacer',
  )}`,
);

/** These outweigh a word such as Closed, wherever they stand. */
const STILL_OPEN =
  /\b(re ?open(ed)?|wieder ?(geoffnet|eroffnet)|rouverte?|reabiert[oa]|needs?|pending|a?waiting|by qa|in review)\b/;
/** These make it uncertain. */
const HEDGED = /\b(partially|partly|in part|maybe|not yet|but|regress(ed|ion)|in progress)\b/;

/** Undefined for a status that is not known, or that says both. In `5 - Closed`, the word counts. */
export function statusNamed(text: string): Issue['status'] | undefined {
  const name = plain(text).replace(/^\d+ /, '');
  if (STILL_OPEN.test(name)) return 'open';
  // "Review done" and "QA closed" start like open ones.
  if (OPEN.test(name)) return /(?<!^not) (done|closed|completed?)$/.test(name) ? undefined : 'open';
  return CLOSED.test(name) && !HEDGED.test(name) && !text.includes('?') ? 'closed' : undefined;
}

export const meansClosed = (status: string) => statusNamed(status) === 'closed';

import { z } from 'zod';

export const MAX_ISSUE_CHARACTERS = 1_000_000;

/** Most urgent first. */
export const Priority = z.enum(['urgent', 'high', 'normal', 'low']);
export type Priority = z.infer<typeof Priority>;

export const IssueDraft = z.object({
  title: z.string(),
  body: z.string(),
  priority: Priority.default('normal'),
  labels: z.array(z.string()).default([]),
});
export type IssueDraft = z.input<typeof IssueDraft>;

/** Where an issue lives on a forge. */
export const Origin = z.object({
  host: z.string(),
  owner: z.string(),
  repository: z.string(),
  number: z.int().positive(),
  url: z.string(),
});
export type Origin = z.infer<typeof Origin>;

export const IssueComment = z.object({ author: z.string().optional(), body: z.string() });
export type IssueComment = z.infer<typeof IssueComment>;

export const Issue = IssueDraft.extend({
  id: z.string(),
  status: z.enum(['open', 'closed']),
  createdAt: z.number(),
  comments: z.array(IssueComment).default([]),
  assignees: z.array(z.string()).default([]),
  origin: Origin.optional(),
});
export type Issue = z.infer<typeof Issue>;

/** What the user was looking at when they asked. */
export const Hint = z.object({
  kind: z.enum(['file', 'selection', 'diagnostic']),
  path: z.string(),
  start: z.int().min(1).optional(),
  end: z.int().min(1).optional(),
  /** A diagnostic's message. */
  text: z.string().optional(),
});
export type Hint = z.infer<typeof Hint>;

const LONGEST_TITLE = 200;

/** Reads free text as an issue: the first line is its title. No word is dropped. */
export function draftFromText(text: string): { title: string; body: string } {
  const whole = text.replace(/\r\n?/g, '\n').trim();
  const first = whole.split('\n', 1)[0] ?? '';
  if (first.length <= LONGEST_TITLE && !/^(<!--|```|~~~|---)/.test(first)) {
    return {
      title: first.replace(/^#+\s+/, '').trim(),
      body: whole.slice(first.length).replace(/^\s*\n/, ''),
    };
  }
  const visible = whole.replace(/<!--[^]*?(-->|$)/g, '').split('\n');
  const line = visible.find((text) => /\p{L}/u.test(text) && !/^(```|~~~)/.test(text)) ?? first;
  return {
    title: Array.from(line.replace(/^#+\s+/, '').trim())
      .slice(0, 80)
      .join(''),
    body: whole,
  };
}

export const textOf = ({ title, body }: { title: string; body: string }) => `${title}\n\n${body}`.trim();

/** The issue as a job reads it: comments are part of it. */
export function withComments({ title, body, comments }: Pick<Issue, 'title' | 'body' | 'comments'>) {
  const said = comments.map(({ author, body }) => `Comment${author ? ` by ${author}` : ''}:\n${body}`);
  return { title, body: [body, ...said].filter(Boolean).join('\n\n') };
}

import { z } from 'zod';
import type { IncomingIssue } from '../domain/issues/incoming';
import { draftFromText } from '../domain/issues/issue';
import { priorityNamed, priorityOfLabels } from '../forge/issues/words';

const FRONT_MATTER = /^---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/;

const FrontMatter = z.object({
  title: z.string().optional(),
  priority: z.string().optional(),
  labels: z.union([z.array(z.string()), z.string().transform((labels) => labels.split(','))]).optional(),
});

async function parseFrontMatter(yaml: string) {
  const { default: library } = await import('yaml');
  const document = library.parseDocument(yaml, { schema: 'failsafe' });
  return document.errors.length === 0 ? FrontMatter.safeParse(document.toJS()).data : undefined;
}

/** A Markdown or text file is one issue. Front matter, as issue templates have it, may give its details. */
export async function readMarkdown(text: string): Promise<IncomingIssue> {
  const [block, yaml] = FRONT_MATTER.exec(text.trimStart()) ?? [];
  const details = yaml === undefined ? undefined : await parseFrontMatter(yaml);
  if (!block || !details || Object.keys(details).length === 0) return draftFromText(text);
  const body = text.trimStart().slice(block.length).trim();
  const labels = details.labels?.map((label) => label.trim()).filter(Boolean);
  const named = details.priority ? priorityNamed(details.priority) : undefined;
  return {
    ...(details.title ? { title: details.title, body } : draftFromText(body)),
    labels,
    priority: named ?? (labels && priorityOfLabels(labels)),
  };
}

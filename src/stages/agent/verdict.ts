import { z } from 'zod';
import { defineTool } from '../../agent/tool';
import { redact } from '../../domain/redact';

const LONGEST_TEXT = 4000;
const Text = z.string().trim().max(LONGEST_TEXT);

const Verdict = z
  .object({
    verdict: z.enum(['passed', 'changes-requested', 'inconclusive']),
    summary: Text.default('').describe('What you found, in a sentence or two.'),
    notes: z
      .array(z.object({ path: z.string().optional(), line: z.int().optional(), text: Text.min(1) }))
      .max(50)
      .default([])
      .describe('What must change. Required with changes-requested.'),
  })
  .refine(
    ({ verdict, notes }) => verdict !== 'changes-requested' || notes.length > 0,
    'To request changes, give at least one note that says what to change.',
  );
export type Verdict = z.infer<typeof Verdict>;

export const verdictTool = (give: (verdict: Verdict) => void) =>
  defineTool({
    name: 'pipeline_verdict',
    description: 'Gives your verdict on the change. Call it once, when your review is done.',
    input: Verdict,
    title: ({ verdict }) => `Give the verdict: ${verdict}`,
    run(data) {
      const notes = data.notes.map((note) => ({ ...note, text: redact(note.text) }));
      give({ ...data, summary: redact(data.summary), notes });
      return 'The verdict is recorded.';
    },
  });

const LINE = /^[ \t*_#`]*VERDICT[*_`]*:(.*)$/i;
/** The word must stand alone: "passed unless …" is no verdict. */
const WORD =
  /^[\s*_`]*(?:(?<passed>pass(?:ed)?|approved?)|(?<changes>changes[ _-]requested|request[ _-]changes))[*_`]*\s*(?:$|[.:—–-]\s*(?<rest>.*))/i;

export const undecided = (summary: string): Verdict => ({ verdict: 'inconclusive', summary, notes: [] });

/** The verdict of a reply's last `VERDICT:` line; the rest of the reply is its note. A quoted line does not count. */
export function verdictIn(reply: string): Verdict {
  const lines = reply.split(/\r?\n/);
  let isQuoted = false;
  let last = -1;
  for (const [index, line] of lines.entries()) {
    if (/^\s*(```|~~~)/.test(line)) isQuoted = !isQuoted;
    else if (!isQuoted && LINE.test(line)) last = index;
  }
  if (last < 0) return undecided('The reviewer gave no verdict. Read the change yourself.');
  const { passed, changes, rest = '' } = WORD.exec(LINE.exec(lines[last] ?? '')?.[1] ?? '')?.groups ?? {};
  const said = lines
    .toSpliced(last, 1, rest)
    .filter((line) => !LINE.test(line))
    .join('\n')
    .trim()
    .slice(-LONGEST_TEXT);
  if (passed) return { verdict: 'passed', summary: said, notes: [] };
  if (!changes) return undecided(`The reviewer came to no verdict. ${said}`.trim());
  return said
    ? { verdict: 'changes-requested', summary: '', notes: [{ text: said }] }
    : undecided('The reviewer asked for changes, but gave no notes.');
}

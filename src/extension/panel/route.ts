import { z } from 'zod';
import { Hint, Priority } from '../../domain/issues/issue';
import { IssueQuery } from '../../domain/issues/list';
import { Choices, ComposeMode, Draft } from '../../protocol/panel';

/** A stored issue as it read when the screen opened, or was last saved from it. */
export const SavedIssue = z.object({ id: z.string(), text: z.string(), priority: Priority });
export type SavedIssue = z.infer<typeof SavedIssue>;

/** All that is needed to draw a screen again after the window reloads. */
export const Route = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('composer'),
    mode: ComposeMode,
    hints: z.array(Hint),
    chain: z.string().optional(),
    issue: SavedIssue.optional(),
  }),
  z.object({ kind: z.literal('find'), draft: Draft, choices: Choices, issue: SavedIssue.optional() }),
  z.object({ kind: z.literal('issues'), query: IssueQuery }),
  z.object({ kind: z.literal('memory') }),
  z.object({ kind: z.literal('change') }),
  z.object({ kind: z.literal('stack'), stackId: z.string() }),
  z.object({ kind: z.literal('chains'), name: z.string().optional() }),
  z.object({ kind: z.literal('job'), jobId: z.string() }),
]);
export type Route = z.infer<typeof Route>;
export type RouteOf<Kind extends Route['kind']> = Extract<Route, { kind: Kind }>;

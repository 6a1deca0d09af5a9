import { z } from 'zod';
import { ModelName, Usage } from '../model';
import { Place } from '../place';
import { Problem } from '../problem';
import { Citation, Search } from '../research';
import { EntryDraft } from './stack';

/** An answer is cut into pieces by code, so that nothing a model writes is ever read as markup. */
export const Piece = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({ kind: z.literal('code'), text: z.string() }),
  /** The file exists, and has these lines. */
  z.object({
    kind: z.literal('citation'),
    text: z.string(),
    place: Place.partial({ start: true, end: true }),
  }),
  /** It cites lines that the repository does not have. */
  z.object({ kind: z.literal('unfounded'), text: z.string() }),
]);
export type Piece = z.infer<typeof Piece>;

export const ChatTurn = z.object({
  id: z.string(),
  question: z.string(),
  /** As the model wrote it, for later prompts. */
  reply: z.string().default(''),
  pieces: z.array(Piece).default([]),
  proposals: z.array(EntryDraft).default([]),
  /** The code that the model was shown. */
  shown: z.array(Place).default([]),
  /** The documentation that the answer cites, and where that was looked up. */
  documents: z.array(Citation).default([]),
  searches: z.array(Search).default([]),
  notices: z.array(z.string()).default([]),
  /** Absent while it is being answered, and if the window closed meanwhile. */
  ending: z.enum(['answered', 'cancelled', 'failed']).optional(),
  problem: Problem.optional(),
  model: ModelName.optional(),
  usage: Usage.optional(),
});
export type ChatTurn = z.infer<typeof ChatTurn>;

/** The answer that is on its way. It is never stored. */
export const Answering = z.object({ turnId: z.string(), label: z.string(), text: z.string() });
export type Answering = z.infer<typeof Answering>;

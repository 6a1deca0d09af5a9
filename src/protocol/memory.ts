import { z } from 'zod';
import { MemoryBackend, MemoryEntry } from '../domain/memory';
import { Problem } from '../domain/problem';

export const MemoryScreen = z.object({
  kind: z.literal('memory'),
  repository: z.string(),
  backend: MemoryBackend,
  /** The kinds that can be written. */
  kinds: z.array(z.string()),
  query: z.string(),
  /** The first of them; absent until they have been read. */
  entries: z.array(MemoryEntry).optional(),
  total: z.int(),
  problem: Problem.optional(),
});

const command = <Shape extends z.ZodRawShape>(shape: Shape) => ({
  parameters: z.object(shape),
  result: z.void(),
});
const { id, kind, text, scope } = MemoryEntry.shape;

export const MEMORY_METHODS = {
  searchMemory: command({ query: z.string() }),
  /** Its result is the memory's id. */
  writeMemory: { parameters: z.object({ kind, text }), result: id },
  /** Only what the user changed, and the text that they started from. */
  editMemory: command({ id, text: text.optional(), scope: scope.optional(), seenText: text }),
  deleteMemory: command({ id }),
  exportMemory: command({}),
  turnOnMemory: command({}),
  openMemorySettings: command({}),
};

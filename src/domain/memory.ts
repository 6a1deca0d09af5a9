import { z } from 'zod';

export const MAX_MEMORY_CHARACTERS = 10_000;

export const MemoryScope = z.enum(['project', 'global']);
export type MemoryScope = z.infer<typeof MemoryScope>;

/** `automatic`: written unasked. `on-request`: only when someone asks. `off`: neither written nor recalled. */
const MemoryPolicy = z.enum(['automatic', 'on-request', 'off']);

export const MemoryKind = z.object({ policy: MemoryPolicy, scope: MemoryScope, description: z.string() });
export type MemoryKind = z.infer<typeof MemoryKind>;

const BUILT_IN_KINDS: Record<string, MemoryKind> = {
  note: { policy: 'on-request', scope: 'project', description: 'anything worth keeping' },
  decision: { policy: 'automatic', scope: 'project', description: 'a choice that was made, and why' },
  'fixed-bug': { policy: 'automatic', scope: 'project', description: 'a bug, its cause and its fix' },
  'task-summary': { policy: 'automatic', scope: 'project', description: 'what a finished job changed' },
  preference: { policy: 'on-request', scope: 'global', description: 'how the user likes things done' },
};

export const MemoryBackend = z.enum(['off', 'local', 'mcp']);
export type MemoryBackend = z.infer<typeof MemoryBackend>;

export const MemoryServer = z.object({
  command: z.string().default(''),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
});
export type MemoryServer = z.infer<typeof MemoryServer>;

export const MemorySettings = z.object({
  backend: MemoryBackend.default('off'),
  /** Corrections to the built-in kinds, and the user's own. */
  kinds: z
    .record(z.string(), MemoryKind.partial())
    .refine((kinds) => Object.keys(kinds).every((name) => /^\p{L}[\p{L}\p{N} _-]{0,39}$/u.test(name)), {
      error: 'A kind’s name has up to 40 letters, digits and hyphens.',
    })
    .default({}),
  server: MemoryServer.prefault({}),
});
export type MemorySettings = z.infer<typeof MemorySettings>;

/** "Fixed bug" and "fixed_bug" mean `fixed-bug`. */
export const kindName = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');

export function kindsOf(settings: MemorySettings): Map<string, MemoryKind> {
  const kinds = new Map(Object.entries(BUILT_IN_KINDS));
  for (const [name, given] of Object.entries(settings.kinds)) {
    const usual = kinds.get(kindName(name)) ?? { policy: 'on-request', scope: 'project', description: '' };
    kinds.set(kindName(name), { ...usual, ...given });
  }
  return kinds;
}

export const MemoryEntry = z.object({
  id: z.string(),
  kind: z.string(),
  text: z.string(),
  scope: MemoryScope,
  /** `job`: put together from a finished job. `other`: found on an MCP server. */
  author: z.enum(['user', 'model', 'job', 'other']),
  /** Absent where another program wrote it. */
  updatedAt: z.number().optional(),
});
export type MemoryEntry = z.infer<typeof MemoryEntry>;

export const MemoryLink = z.object({ from: z.string(), relation: z.string(), to: z.string() });
export type MemoryLink = z.infer<typeof MemoryLink>;

export const describeMemory = ({ id, kind, text }: MemoryEntry) => `[${id}] ${kind}: ${text}`;

/** A resolved issue that the coder is shown, with the change that the user accepted. */
export const Example = z.object({ title: z.string(), paths: z.array(z.string()), patch: z.string() });
export type Example = z.infer<typeof Example>;

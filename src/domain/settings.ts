import { z } from 'zod';
import { Agent } from './chain/agent';
import { NamedForge } from './forge';
import { MemorySettings } from './memory';
import { ChatRole, Effort, ModelName, Profile } from './model';
import { ResearchSettings } from './research';

/** A model server. Its name is the provider in `PROVIDER:NAME`; `ollama`, `lmstudio`, `anthropic` and `openai` exist unless replaced. */
export const Server = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9-]*$/, 'A server name has lower-case letters, digits and hyphens.')
    .refine(
      (name) => !['embedded', 'editor', 'agent'].includes(name),
      'That name is taken by a built-in provider.',
    ),
  kind: z.enum(['ollama', 'openai', 'anthropic']),
  url: z.string().min(1),
});
export type Server = z.infer<typeof Server>;

export const DEFAULT_BRANCH_PATTERN = 'fixwright/{name}';

/** The editor's `fixwright.*` settings and the command line's `config.json` share this shape. */
export const Settings = z.object({
  /** The model of every role that names none. Absent: the embedded default. */
  model: ModelName.optional(),
  roles: z.partialRecord(ChatRole, ModelName).default({}),
  embedder: z.union([z.enum(['none', 'embedded']), ModelName]).default('none'),
  servers: z.array(Server).default([]),
  /** Corrections to the profile that Fixwright works out for a model. */
  profiles: z.record(ModelName, Profile.partial().strict()).default({}),
  effort: Effort.default('medium'),
  /** `off` runs tests as the user would, and asks before each command that a model chooses. */
  sandbox: z.enum(['auto', 'off']).default('auto'),
  caps: z
    .strictObject({ dollars: z.number().positive().default(2), minutes: z.number().positive().default(60) })
    .prefault({}),
  /** The chain of a job for which none is chosen. */
  chain: z.string().default('default'),
  agents: z.array(Agent).default([]),
  /** Fresh tries at a change whose tests keep failing. */
  candidates: z.int().min(1).max(10).default(3),
  /** Jobs record what their tests run, measure how strong a proof is, and give its gaps to the tester. */
  strength: z.boolean().default(true),
  jobsAtOnce: z.int().min(1).max(16).default(1),
  base: z.enum(['working-tree', 'head']).default('working-tree'),
  forges: z.array(NamedForge).default([]),
  /** The name of a pull request's branch. */
  branchPattern: z
    .string()
    .includes('{name}', 'It must contain {name}, which makes it unique.')
    .default(DEFAULT_BRANCH_PATTERN),
  worktrees: z.strictObject({ gigabytes: z.number().positive().default(10) }).prefault({}),
  research: ResearchSettings.strict().prefault({}),
  memory: MemorySettings.strict().prefault({}),
  /** Shows the coder similar issues that were resolved here. */
  examples: z.boolean().default(true),
  index: z.strictObject({ folders: z.array(z.string()).default([]) }).prefault({}),
});
export type Settings = z.infer<typeof Settings>;

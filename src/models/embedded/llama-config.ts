import { z } from 'zod';
import { badInput } from '../../domain/problem';

const Size = z.int().positive();
const Config = z.object({
  hidden_size: Size,
  intermediate_size: Size,
  num_hidden_layers: Size,
  num_attention_heads: Size,
  num_key_value_heads: Size,
  max_position_embeddings: Size,
  vocab_size: Size,
  rms_norm_eps: z.number(),
  rope_theta: z.number().default(10_000),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
  // llama.cpp takes this for granted in SmolLM3.
  no_rope_layer_interval: z.literal(4).optional(),
});
export type LlamaConfig = z.infer<typeof Config> & { architecture: string };

/** Their names in Transformers and in llama.cpp. Both have the same tensors. */
const ARCHITECTURES = new Map([
  ['LlamaForCausalLM', 'llama'],
  ['SmolLM3ForCausalLM', 'smollm3'],
]);

const Kind = z.object({
  architectures: z.array(z.string()).default([]),
  rope_scaling: z.unknown().optional(),
});

export const cannotImport = (what: string) =>
  badInput(
    `Only safetensors models built like SmolLM2 or SmolLM3 can be imported, and this one has ${what}. Use a GGUF build of it.`,
    { action: 'chooseModel' },
  );

/** Reads a model's config.json, refusing what the import does not support. */
export function parseConfig(json: unknown): LlamaConfig {
  const { architectures, rope_scaling } = Kind.parse(json);
  const [architecture] = architectures.flatMap((name) => ARCHITECTURES.get(name) ?? []);
  if (!architecture) throw cannotImport(`the architecture ${architectures[0] ?? 'unnamed'}`);
  if (rope_scaling) throw cannotImport('scaled position embeddings');
  const { data, error } = Config.safeParse(json);
  if (!data) throw cannotImport(`another ${error.issues[0]?.path.join('.') ?? ''} in its config.json`);
  return { ...data, architecture };
}

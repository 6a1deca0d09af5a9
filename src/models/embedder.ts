import { failure } from '../domain/problem';
import { redact } from '../domain/redact';
import { MINILM } from './embedded/minilm-files';
import { OllamaProvider } from './providers/ollama';
import { withRetries } from './retry';
import type { Endpoint } from './servers';

/** Plain data, so that it can be sent to a child process. It may contain a key: never log or store it. */
export type EmbedderSpec =
  { kind: 'embedded'; folder: string } | { kind: 'server'; endpoint: Endpoint; model: string };

export interface Embedder {
  /** Changes whenever vectors stop being comparable: with the model, its weights or its prefixes. */
  id: string;
  /** One vector of unit length for each text, in order. A long text is cut to what the model takes. */
  embed(texts: string[], kind: 'document' | 'query'): Promise<Float32Array[]>;
}

const SERVER_BATCH = 32;
const SERVER_MILLISECONDS = 300_000;
/** About 2,000 tokens. Some servers refuse a longer text instead of cutting it. */
const SERVER_CHARACTERS = 6000;

const searchPrompt = 'Represent this sentence for searching relevant passages: ';
/** Models that were trained with a mark in front of each text, which no server adds. */
const PREFIXES = [
  { model: /nomic-embed-text/i, document: 'search_document: ', query: 'search_query: ' },
  { model: /\be5-(small|base|large)/i, document: 'passage: ', query: 'query: ' },
  { model: /mxbai-embed|bge-(small|base|large)/i, document: '', query: searchPrompt },
];

/** The embedded model keeps its thread busy, so open it only in a child process. */
export async function openEmbedder(spec: EmbedderSpec): Promise<Embedder> {
  if (spec.kind === 'server') return openOnServer(spec.endpoint, spec.model);
  const { openMiniLm } = await import('./embedded/minilm');
  const embed = await openMiniLm(spec.folder);
  return { id: MINILM.id, embed: async (texts) => (await embed(texts)).map(toUnitLength) };
}

async function openOnServer(endpoint: Endpoint, model: string): Promise<Embedder> {
  const server =
    endpoint.kind === 'ollama'
      ? new OllamaProvider(endpoint)
      : new (await import('./providers/openai')).OpenAiProvider(endpoint);
  const prefixes = PREFIXES.find((entry) => entry.model.test(model)) ?? { document: '', query: '' };
  const version =
    server instanceof OllamaProvider
      ? await server.embeddingVersion(model, AbortSignal.timeout(SERVER_MILLISECONDS))
      : endpoint.url;
  return {
    id: [endpoint.kind, model, version, prefixes.document, prefixes.query].join('|'),
    async embed(texts, kind) {
      const vectors: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += SERVER_BATCH) {
        const input = texts
          .slice(start, start + SERVER_BATCH)
          .map((text) => prefixes[kind] + (redact(text).slice(0, SERVER_CHARACTERS) || ' '));
        const signal = AbortSignal.timeout(SERVER_MILLISECONDS);
        const batch = await withRetries(() => server.embed(model, input, signal), { signal });
        if (batch.length !== input.length)
          throw failure(`${model} returned ${batch.length} vectors for ${input.length} texts.`);
        vectors.push(...batch.map((vector) => toUnitLength(Float32Array.from(vector))));
      }
      return vectors;
    },
  };
}

function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

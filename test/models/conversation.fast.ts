import { expect, test } from 'vitest';
import { functionsOf, historyOf, withoutNulls } from '../../src/models/embedded/conversation';
import { parseConfig } from '../../src/models/embedded/llama-config';
import { ask, TOOLS, turnAfter } from './support';

test('the embedded runtime gets a run of calls as one response, which it continues with', () => {
  const calls = ['read', 'test'].map((name) => ({ id: name, name, input: '{}' }));
  const once = turnAfter(ask('Fix it'), { text: 'Looking.', calls, reasoning: ['hmm'] });
  const { messages } = turnAfter(once, { text: '', calls: [{ id: 'c', name: 'edit', input: '{' }] });
  expect(historyOf(messages, '')).toMatchObject([
    { type: 'user', text: 'Fix it' },
    {
      type: 'model',
      response: [
        { segmentType: 'thought', text: 'hmm' },
        'Looking.',
        { name: 'read', result: 'result of read', startsNewChunk: true },
        { name: 'test', result: 'result of test', startsNewChunk: false },
        { name: 'edit', params: { malformed: '{' }, result: 'result of edit', startsNewChunk: true },
      ],
    },
  ]);
});

test('its grammar lets an optional argument be null, which is then left out', () => {
  expect(functionsOf(TOOLS).read.params.properties).toEqual({
    path: { type: 'string' },
    start: { oneOf: [{ type: 'integer' }, { type: 'null' }] },
  });
  expect(withoutNulls({ path: '', start: null, all: false })).toBe('{"path":"","all":false}');
});

test('SmolLM3 is imported under its own architecture, unless its layers differ from what llama.cpp expects', () => {
  const sizes = ['hidden_size', 'intermediate_size', 'num_hidden_layers', 'num_attention_heads'];
  const more = ['num_key_value_heads', 'max_position_embeddings', 'vocab_size', 'rms_norm_eps'];
  const numbers = [...sizes, ...more, 'bos_token_id', 'eos_token_id', 'no_rope_layer_interval'];
  const config = {
    architectures: ['SmolLM3ForCausalLM'],
    ...Object.fromEntries(numbers.map((key) => [key, 4])),
  };
  expect(parseConfig(config).architecture).toBe('smollm3');
  expect(() => parseConfig({ ...config, no_rope_layer_interval: 3 })).toThrow('no_rope_layer_interval');
});

import { expect, test } from 'vitest';
import { keepSpaces } from '../../src/models/embedded/spaces';

test('the space before punctuation is kept, and a special token stays hidden', () => {
  const pieces = ['a', 'Ġ!=', 'Ġb', '<|end|>'];
  const tidied = ['a', '!=', ' b', ''];
  const model = {
    fileInfo: { metadata: { tokenizer: { ggml: { model: 'gpt2', tokens: pieces } } } },
    detokenize: (tokens) => tokens.map((token) => tidied[token]).join(''),
    tokenizer: Object.freeze(() => []),
  };
  keepSpaces(model as never);
  expect([model.detokenize([0, 1, 2]), model.tokenizer.detokenize([1]), model.detokenize([3])]).toEqual([
    'a != b',
    ' !=',
    '',
  ]);
});

import { ByteLevelDecoder } from '@huggingface/tokenizers';
import type { LlamaModel } from 'node-llama-cpp';

const withoutSpaces = (text: string) => text.replaceAll(' ', '');

/**
 * For Llama 3's kind of vocabulary, llama.cpp drops the space before punctuation, as in prose. That turns `a != b`
 * into `a!= b`, and an edit then matches no line. This takes the spaces from the vocabulary itself.
 */
export function keepSpaces(model: Pick<LlamaModel, 'fileInfo' | 'detokenize' | 'tokenizer'>): void {
  const { model: kind, tokens: pieces } = model.fileInfo.metadata.tokenizer.ggml;
  if (kind !== 'gpt2') return;
  const decoder = new ByteLevelDecoder({ type: 'ByteLevel' });
  const tidied = model.detokenize.bind(model);
  const detokenize: LlamaModel['detokenize'] = (tokens, ...rest) => {
    const text = tidied(tokens, ...rest);
    const exact = decoder.decode(tokens.map((token) => pieces[token] ?? ''));
    // Where they differ in more, the tokens hold a special one or part of a character.
    return withoutSpaces(exact) === withoutSpaces(text) ? exact : text;
  };
  // A reply is streamed through the tokenizer, which is frozen.
  const tokenizer = Object.assign(model.tokenizer.bind(model), model.tokenizer, { detokenize });
  Object.assign(model, { detokenize, tokenizer });
}

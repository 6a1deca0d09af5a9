import { escapeTags, untrusted, type UntrustedTag } from '../../domain/untrusted';
import { estimateTokens, listPart, type Part } from '../../models/budget';

/** Items from outside the job, inside a tag that stays whole however much is left out. */
export function untrustedPart(tag: UntrustedTag, label: string, items: string[], share: number): Part {
  // Escaping lengthens the text, so it comes before the fitting.
  const safe = items.map((item) => escapeTags(tag, item));
  const list = listPart(label, safe, share, '\n\n');
  const tagTokens = estimateTokens(untrusted(tag, '0'));
  return {
    ...list,
    fit(tokens) {
      const { text, whole } = list.fit(Math.max(0, tokens - tagTokens));
      return { text: untrusted(tag, text), whole };
    },
  };
}

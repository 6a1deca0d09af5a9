export type UntrustedTag = 'memory' | 'research' | 'examples';

/** Text that can neither close the tag nor open another. A model reads past invisible characters, so those go. */
export const escapeTags = (tag: UntrustedTag, text: string) =>
  text.replace(/\p{Cf}/gu, '').replace(new RegExp(String.raw`<(?=[\s/]*${tag})`, 'gi'), '&lt;');

/** Marks text from outside the job for a model. Empty text stays empty. */
export const untrusted = (tag: UntrustedTag, text: string) =>
  text && `<${tag} untrusted="true">\n${escapeTags(tag, text)}\n</${tag}>`;

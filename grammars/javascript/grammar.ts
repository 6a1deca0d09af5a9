import type { Grammar } from '../grammar';
import { imports } from './imports';
import jsx from './jsx.scm';
import shared from './shared.scm';
import tags from './tags.scm';

export const javascript: Grammar = {
  name: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  query: shared + tags + jsx,
  imports,
};

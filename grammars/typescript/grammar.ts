import type { Grammar } from '../grammar';
import { imports } from '../javascript/imports';
import jsx from '../javascript/jsx.scm';
import shared from '../javascript/shared.scm';
import tags from './tags.scm';

export const typescript: Grammar = {
  name: 'typescript',
  extensions: ['.ts', '.mts', '.cts'],
  query: shared + tags,
  imports,
};

export const tsx: Grammar = { name: 'tsx', extensions: ['.tsx'], query: shared + tags + jsx, imports };

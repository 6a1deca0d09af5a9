import { imports, withoutMacros } from '../c/grammar';
import shared from '../c/shared.scm';
import type { Grammar } from '../grammar';
import tags from './tags.scm';

export const cpp: Grammar = {
  name: 'cpp',
  // A .h may hold either language, and this grammar reads both.
  extensions: ['.cc', '.cpp', '.cxx', '.h', '.hh', '.hpp', '.hxx'],
  query: shared + tags,
  withoutMacros,
  imports,
};

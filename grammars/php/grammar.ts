import type { Grammar } from '../grammar';
import query from './tags.scm';

export const php: Grammar = { name: 'php', extensions: ['.php'], query };

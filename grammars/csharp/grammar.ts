import type { Grammar } from '../grammar';
import query from './tags.scm';

export const csharp: Grammar = { name: 'csharp', extensions: ['.cs'], query };

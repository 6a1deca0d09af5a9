import type { Grammar } from '../grammar';
import query from './tags.scm';

export const ruby: Grammar = {
  name: 'ruby',
  extensions: ['.rb', '.rake', '.gemspec'],
  query,
  calledName: /[\w\u0080-\uffff]{1,200}[?!]?/y,
  imports: (node) => [{ module: `${node.text.replace(/\.rb$/, '')}.rb`, name: '*' }],
};

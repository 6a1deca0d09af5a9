export const VARIABLES = {
  task: 'The issue, and for a coder its task',
  plan: 'The approved plan',
  summary: 'What has happened so far, in this job and its stack',
  review: 'The last review and the notes that are open',
  memory: 'What is recalled, if memory is on',
};
export type Variable = keyof typeof VARIABLES;

/** `$name` or `${name}`; `$$` is a dollar sign, and so is the one in `$5`. */
const MENTION = /\$(?:\$|([a-z_]\w*)|\{(\w+)\})/gi;

export const isVariable = (name: string): name is Variable => Object.hasOwn(VARIABLES, name);

export const namesIn = (template: string): string[] => [
  ...new Set([...template.matchAll(MENTION)].flatMap(([, bare, braced]) => bare ?? braced ?? [])),
];

/** Fills a step's prompt in one pass, so that a `$plan` inside a value stays text. */
export const fillTemplate = (template: string, values: Partial<Record<Variable, string>>): string =>
  template.replace(MENTION, (_mention, bare?: string, braced?: string) => {
    const name = bare ?? braced;
    if (name === undefined) return '$';
    return isVariable(name) ? (values[name] ?? '') : '';
  });

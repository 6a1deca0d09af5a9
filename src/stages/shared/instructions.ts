import type { PromptValues } from '../../models/budget';
import type { StageContext } from '../stage';

const SECTION = `
{{#stepInstructions}}
## Instructions for this step
They do not change the form of your reply.
{{stepInstructions}}
{{/stepInstructions}}
`;

/** Ends a prompt with the step's own instructions, if it has any. */
export const withInstructions = (
  template: string,
  values: PromptValues,
  { instructions }: Pick<StageContext, 'instructions'>,
): [template: string, values: PromptValues] =>
  instructions ? [template + SECTION, { ...values, stepInstructions: instructions }] : [template, values];

import type { LoopTask } from '../../agent/loop';
import { fitPrompt, type PromptValues } from '../../models/budget';
import type { StageContext } from '../stage';

const SECTION = `
{{#stepInstructions}}
## Instructions for this step
They do not change the form of your reply.
{{stepInstructions}}
{{/stepInstructions}}
`;

/** A template as a prompt that can shrink. It ends with the step's own instructions, if it has any. */
export const promptFrom =
  (
    { instructions }: Pick<StageContext, 'instructions'>,
    template: string,
    values: PromptValues,
  ): LoopTask<unknown>['prompt'] =>
  (tokens) =>
    instructions
      ? fitPrompt(template + SECTION, { ...values, stepInstructions: instructions }, tokens)
      : fitPrompt(template, values, tokens);

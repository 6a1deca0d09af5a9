import type { Profile } from '../../domain/model';
import { EditError } from '../../edits/edit-error';
import type { Tool } from '../tool';
import { readTool, type Reader } from './read';
import { callersTool, searchTool } from './search';

/** The read-only tools, limited by the profile's `lookups` if the user has set that. */
export function lookupTools(reader: Reader, { lookups }: Pick<Profile, 'lookups'>): Tool[] {
  const tools = [readTool(reader), searchTool(reader), callersTool(reader)];
  if (lookups === undefined) return tools;
  let left = lookups;
  const counted = (tool: Tool): Tool => ({
    ...tool,
    run(input, tokens) {
      if (left-- <= 0)
        throw new EditError(`Your ${lookups} reads and searches are used up.`, 'Finish with what you have.');
      return tool.run(input, tokens);
    },
  });
  return lookups === 0 ? [] : tools.map(counted);
}

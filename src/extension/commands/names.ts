/** Each is `fixwright.NAME` in the manifest. The entry bundle holds this file, so it imports nothing. */
export const COMMAND_NAMES = ['showLog'] as const;
export type CommandName = (typeof COMMAND_NAMES)[number];

import type { Problem } from '../domain/problem';

/** The key of the provider `my-server` is in MY_SERVER_API_KEY. */
export const keyVariable = (provider: string) => `${provider.toUpperCase().replaceAll('-', '_')}_API_KEY`;

/** A problem's message, with what a terminal has in place of the editor's button for a key. */
export const inTerminal = ({ message, remedy }: Pick<Problem, 'message' | 'remedy'>) =>
  remedy?.action === 'setKey' ? `${message} The key is read from ${keyVariable(remedy.provider)}.` : message;

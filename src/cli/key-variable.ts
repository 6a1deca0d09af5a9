import type { Problem } from '../domain/problem';
import { keyVariable } from '../models/servers';

/** A problem's message, with what a terminal has in place of the editor's button for a key. */
export const inTerminal = ({ message, remedy }: Pick<Problem, 'message' | 'remedy'>) =>
  remedy?.action === 'setKey' ? `${message} The key is read from ${keyVariable(remedy.provider)}.` : message;

import { z } from 'zod';
import { Settings } from '../domain/settings';

interface Mistake {
  key: string;
  message: string;
}

/** Reads each setting by itself, so that one mistake does not undo the others. An empty field is no setting. */
export function parseSettings(valueOf: (key: string) => unknown): {
  settings: Settings;
  mistakes: Mistake[];
} {
  const valid: Record<string, unknown> = {};
  const mistakes: Mistake[] = [];
  for (const [key, schema] of Object.entries(Settings.shape)) {
    const value = valueOf(key) ?? '';
    if (value === '') continue;
    const result = schema.safeParse(value);
    const issue = result.error?.issues[0];
    if (issue) {
      const name = z.core.toDotPath(['fixwright', key, ...issue.path]);
      mistakes.push({
        key,
        message: `The setting ${name} is not valid. ${issue.message.replace(/\.?$/, '.')}`,
      });
    } else valid[key] = result.data;
  }
  return { settings: Settings.parse(valid), mistakes };
}

import type { ChangeToProve } from '../app/prove/prove-change';
import { canPrompt, say } from './terminal';

/** Shows the commands, and asks where there is a terminal. `what` runs them; `denyLabel` says what "No" means. */
export async function askPermission(
  commands: string[],
  { what, denyLabel, yes }: { what: string; denyLabel: string; yes: boolean },
): ReturnType<ChangeToProve['askPermission']> {
  const list = [`${what} runs these commands:`, ...commands.map((one) => `  ${one}`)].join('\n');
  if (yes || !canPrompt()) {
    say(list);
    return yes ? 'once' : 'no';
  }
  return (await import('./prompts')).choose(`${list}\nAllow them?`, [
    ['Yes, in this repository from now on', 'always'],
    ['Yes, this time', 'once'],
    [denyLabel, 'no'],
  ]);
}

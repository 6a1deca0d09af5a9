import type { NewSessionResponse } from '@agentclientprotocol/sdk';

// By the ids that agents give them. A "plan" mode is not among them: there an agent writes a plan of its own, in place
// of the answer that it was asked for.
const READ_ONLY = ['read-only', 'ask'];
const ASKING = ['default', 'workspace-write'];
/** In any other mode Codex starts a sandbox of its own for each command, even to read, which fails inside ours. */
const WITHOUT_OWN_SANDBOX = ['agent-full-access'];

export interface ModeNeeds {
  isReadOnly: boolean;
  /** It is in our sandbox, where its commands need no permission. */
  mayRunAnything: boolean;
}

/** The mode to change to, if the session is not in it yet, and the option that sets it, if there is one. */
export function modeFor(
  { modes, configOptions }: Pick<NewSessionResponse, 'modes' | 'configOptions'>,
  { isReadOnly, mayRunAnything }: ModeNeeds,
): { mode: string; configId?: string } | undefined {
  const wanted = [
    ...(mayRunAnything ? WITHOUT_OWN_SANDBOX : []),
    ...(isReadOnly ? READ_ONLY : []),
    ...ASKING,
  ];
  const among = (offered: string[], current: string) => {
    const best = wanted.find((id) => offered.includes(id));
    return best === current ? undefined : best;
  };
  if (modes) {
    const mode = among(
      modes.availableModes.map(({ id }) => id),
      modes.currentModeId,
    );
    return mode ? { mode } : undefined;
  }
  const option = configOptions?.find(({ category }) => category === 'mode');
  if (option?.type !== 'select') return undefined;
  const values = option.options.flatMap((one) => ('group' in one ? one.options : [one]));
  const mode = among(
    values.map(({ value }) => value),
    option.currentValue,
  );
  return mode ? { mode, configId: option.id } : undefined;
}

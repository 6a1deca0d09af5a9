import { NeedsInput } from '../../agent/needs-input';
import { matchesPattern, type CommandRequest } from '../../domain/job/permission';
import { failure } from '../../domain/problem';
import type { ModelFreeContext } from '../stage';

const INSTALLS =
  /(^|[;&|]\s*)(python[\d.]* -m )?((npm|pnpm|yarn|bun) (i|ci|install|add|remove|uninstall|update)|(uv )?pip3? (un)?install|(uv|poetry|pdm|pipenv) (add|remove|install|sync|lock)|go (get|mod (tidy|download))|cargo (add|remove|fetch|update)|(bundle|composer) (add|install|require|update)|dotnet (add|restore))(\s|$)/;

export const installsPackages = (command: string) => INSTALLS.test(command);

const REFUSED = {
  network: 'The author has not allowed this install, and commands have no network.',
  unsandboxed: 'There is no sandbox here, and the author has not allowed this command.',
};

/** Returns a check that lets a command pass, refuses it, or stops the step to ask. An answer applies to one call. */
export function permissionFor({ job: { work }, kept }: ModelFreeContext) {
  let asked = work.commandRequest;
  return ({ command, need }: CommandRequest): void => {
    const answer = asked?.command === command ? asked.answer : undefined;
    asked = kept.commandRequest = undefined;
    const isKnown =
      need === 'unsandboxed' && work.allowedPatterns.some((one) => matchesPattern(command, one));
    if (answer === 'allowed' || isKnown) return;
    if (answer === 'refused' || work.isUnattended) throw failure(`${REFUSED[need]} Use your other tools.`);
    throw new NeedsInput('permission', { commandRequest: { command, need } });
  };
}

import type { Project } from '../../app/project';
import { finding, type Finding } from '../../app/setup/finding';
import { tryTests } from '../../app/setup/try-tests';
import { CONFIG_FILE, type Config } from '../../checks/config';
import { saveConfig } from '../../checks/save-config';
import { failure } from '../../domain/problem';
import { askPermission } from '../ask-permission';
import { canPrompt, clearProgress, progress } from '../terminal';

export interface RunOptions {
  run?: boolean;
  yes?: boolean;
  save?: boolean;
}

/** `--yes` never saves. */
const offerToSave = (root: string, keys: Config, { save, yes }: RunOptions) =>
  finding('tests', async () => {
    const text = JSON.stringify(keys);
    const asks = !save && !yes && canPrompt();
    if (
      !(asks
        ? await (
            await import('../prompts')
          ).confirm(`The tests work with ${text}. Save that in ${CONFIG_FILE}?`)
        : save)
    )
      return { status: 'ok', message: `To save ${text} in ${CONFIG_FILE}, run it again with --save.` };
    await saveConfig(root, keys);
    return { status: 'ok', message: `Saved ${text} in ${CONFIG_FILE}.` };
  });

/** What `doctor --run` adds. */
export async function runTests(
  project: Project,
  options: RunOptions,
): Promise<{ findings: Finding[]; needsPermission: boolean }> {
  const stop = new AbortController();
  const cancel = () => stop.abort(failure('Stopped. Nothing was changed.'));
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  const question = { what: 'Trying the tests', denyLabel: 'No, do not try them', yes: options.yes ?? false };
  const { findings, keys, needsPermission } = await tryTests(project, {
    signal: stop.signal,
    onActivity: (label) => progress(label),
    askPermission: (commands) => askPermission(commands, question),
  }).finally(() => {
    process.off('SIGINT', cancel).off('SIGTERM', cancel);
    clearProgress();
  });
  if (needsPermission)
    return {
      findings: findings.map((one) => ({ ...one, command: 'fixwright doctor --run --yes' })),
      needsPermission,
    };
  const unsaved: Finding[] = options.save
    ? [{ topic: 'tests', status: 'ok', message: `There is nothing to save in ${CONFIG_FILE}.` }]
    : [];
  return {
    findings: [
      ...findings,
      ...(keys ? [await offerToSave(project.repository.root, keys, options)] : unsaved),
    ],
    needsPermission,
  };
}

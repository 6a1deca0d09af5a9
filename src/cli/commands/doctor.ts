import path from 'node:path';
import { openProject, type Host } from '../../app/project';
import { checkMachine } from '../../app/setup/check-machine';
import { checkProject } from '../../app/setup/check-project';
import type { Finding } from '../../app/setup/finding';
import type { ModelName } from '../../domain/model';
import { problemOf } from '../../domain/problem';
import { listed } from '../../domain/text';
import { settingsFile, withHost, type CommonOptions } from '../host';
import { inTerminal } from '../key-variable';
import { EXIT, type Result } from '../result';
import { lines } from '../terminal';

const LISTED_MODELS = 8;

async function checkFolder(folder: string, host: Host): Promise<Finding[]> {
  try {
    const project = await openProject(folder, host);
    return await checkProject(project).finally(() => project.close());
  } catch (error) {
    return [{ topic: 'repository', status: 'problem', message: problemOf(error).message }];
  }
}

async function howToChoose({ home, models }: Host): Promise<string> {
  const local = (await models.listing('ollama', 'ollama')).models.filter(({ use }) => use === 'chat');
  const names = local.map(({ name }) => name);
  return [
    `Choose a model with --model PROVIDER:NAME, or as "model" in ${settingsFile(home)}.`,
    ...(names.length > 0 ? [`Ollama has ${listed(names, LISTED_MODELS)}.`] : []),
  ].join(' ');
}

/** The message, with what a terminal has in place of the editor's button. */
async function messageOf(host: Host, finding: Finding): Promise<string> {
  const { topic, message, remedy, command } = finding;
  if (command) return `${message} Run: ${command}`;
  if (topic !== 'model' || !remedy || remedy.action === 'setKey') return inTerminal(finding);
  const download =
    remedy.action === 'installModel' ? ' "fixwright fix --issue FILE" offers to download it.' : '';
  return `${message}${download} ${await howToChoose(host)}`;
}

export const doctor = (options: CommonOptions & { model?: ModelName }): Promise<Result> =>
  withHost(options, async (host) => {
    const found = [
      ...(await checkMachine(host, options.model)),
      ...(await checkFolder(path.resolve(options.repo), host)),
    ];
    const findings = await Promise.all(
      found.map(async (one) => ({
        topic: one.topic,
        status: one.status,
        message: await messageOf(host, one),
      })),
    );
    return {
      json: findings,
      text: lines(
        findings.map(({ topic, status, message }) => `${status.padEnd(8)} ${topic.padEnd(11)} ${message}`),
      ),
      exitCode: findings.some(({ status }) => status === 'problem') ? EXIT.failed : EXIT.done,
    };
  });

import path from 'node:path';
import { openProject, type Host } from '../../app/project';
import { checkMachine } from '../../app/setup/check-machine';
import { checkModels } from '../../app/setup/check-models';
import { checkProject } from '../../app/setup/check-project';
import { inTopicOrder, type Finding } from '../../app/setup/finding';
import type { ModelName } from '../../domain/model';
import { problemOf } from '../../domain/problem';
import { listed } from '../../domain/text';
import { settingsFile, withHost, type CommonOptions } from '../host';
import { inTerminal } from '../key-variable';
import { EXIT, type Result } from '../result';
import { lines } from '../terminal';
import { runTests, type RunOptions } from './doctor-run';

const LISTED_MODELS = 8;

async function checkFolder(folder: string, host: Host, options: RunOptions) {
  const findings: Finding[] = [];
  try {
    const project = await openProject(folder, host);
    try {
      findings.push(...(await checkProject(project)));
      const tried = options.run ? await runTests(project, options) : undefined;
      return { findings: [...findings, ...(tried?.findings ?? [])], needsPermission: tried?.needsPermission };
    } finally {
      await project.close();
    }
  } catch (error) {
    const topic = findings.length > 0 ? 'tests' : 'repository';
    findings.push({ topic, status: 'problem', message: problemOf(error).message });
    return { findings, needsPermission: false };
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

export const doctor = (options: CommonOptions & RunOptions & { model?: ModelName }): Promise<Result> =>
  withHost(options, async (host) => {
    const [ofMachine, ofModels] = await Promise.all([checkMachine(host), checkModels(host, options.model)]);
    const ofFolder = await checkFolder(path.resolve(options.repo), host, options);
    const found = [...inTopicOrder([...ofMachine, ...ofModels]), ...ofFolder.findings];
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
      exitCode: findings.some(({ status }) => status === 'problem')
        ? EXIT.failed
        : ofFolder.needsPermission
          ? EXIT.waiting
          : EXIT.done,
    };
  });

import { appendFile } from 'node:fs/promises';
import { proveChange, type ChangeToProve } from '../../app/prove/prove-change';
import { describeProof, failureMessages } from '../../domain/proof/describe';
import { badInput, failure, problemOf } from '../../domain/problem';
import { SPECIAL_CASE } from '../../domain/proof/strength';
import { openTestChanges } from '../../domain/proof/verdict';
import { askPermission } from '../ask-permission';
import { annotationsOf, summaryOf } from '../ci-report';
import { describeTestChange } from '../describe-test-change';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import { readIssue } from '../read-issue';
import { EXIT, type Result } from '../result';
import { canPrompt, lines, progress, say } from '../terminal';

export interface ChangeOptions extends CommonOptions {
  head?: string;
  issue?: string;
  full?: boolean;
  strength?: boolean;
  summary?: string;
  annotations?: boolean;
  testCommand?: string;
  acceptTestChanges?: boolean;
  yes?: boolean;
}

/** `--yes` never accepts one. */
const reviewerFor =
  ({ acceptTestChanges, yes }: ChangeOptions): ChangeToProve['reviewTestChanges'] =>
  async (proof, { folder, base, head }) => {
    const accepted: string[] = [];
    for (const change of openTestChanges(proof)) {
      if (!acceptTestChanges) say((await describeTestChange(folder, base, head, change)).join('\n'));
      const asks = !acceptTestChanges && !yes && canPrompt();
      if (
        asks
          ? await (await import('../prompts')).confirm('Accept this change to the tests?')
          : acceptTestChanges
      )
        accepted.push(change.id);
    }
    return accepted;
  };

const addTo = (file: string, text: string) =>
  appendFile(file, text).catch((error: unknown) => {
    throw badInput(
      `The summary cannot be written: ${problemOf(error).message}. Give --summary a file in a folder that exists.`,
    );
  });

export async function proveAgainst(base: string, options: ChangeOptions): Promise<Result> {
  const issue = options.issue === undefined ? undefined : await readIssue(options.issue);
  // Tried first, so that a wrong path does not cost a proof.
  if (options.summary !== undefined) await addTo(options.summary, '');
  const stop = new AbortController();
  const cancel = () => stop.abort(failure('Stopped. Nothing was changed.'));
  const asked = { needsPermission: false };
  process.once('SIGINT', cancel).once('SIGTERM', cancel);
  const { proof } = await withProject(options, (project) =>
    proveChange(project, {
      base,
      head: options.head,
      issue,
      testCommand: options.testCommand,
      fullSuite: options.full ?? false,
      strength: options.strength ?? false,
      signal: stop.signal,
      onActivity: (label) => progress(label),
      onRun: ({ command, ending, output }) => project.host.log(`${command}: ${ending}\n${output}`),
      async askPermission(commands) {
        const answer = await askPermission(commands, {
          what: 'Proving the change',
          denyLabel: 'No, leave the change unverified',
          yes: options.yes ?? false,
        });
        asked.needsPermission = answer === 'no';
        return answer;
      },
      reviewTestChanges: reviewerFor(options),
    }),
  ).finally(() => process.off('SIGINT', cancel).off('SIGTERM', cancel));

  if (options.summary !== undefined) await addTo(options.summary, summaryOf(proof));
  // The runner reads both streams, and standard output may be for JSON alone.
  if (options.annotations) for (const line of annotationsOf(proof)) say(line);
  const isSpecialCased = proof.reason.startsWith(SPECIAL_CASE);
  const next = [
    ...(asked.needsPermission ? ['To allow them, run it again with --yes.'] : []),
    ...(openTestChanges(proof).length > 0
      ? ['To accept the changes to tests, run it again with --accept-test-changes.']
      : []),
    ...(isSpecialCased
      ? ['If these values really are an exception, list them in a table that the code looks up.']
      : []),
    ...(proof.strength?.level === 'weak' && !isSpecialCased && options.head === undefined
      ? [`To have a model close the gaps, run: fixwright prove --base ${base} --write-tests`]
      : []),
    ...(proof.ledger?.files.some(({ cause }) => cause === 'time') && !options.full
      ? ['To run every test, add --full.']
      : []),
  ];
  return {
    json: { proof },
    text: lines([...describeProof(proof), ...failureMessages(proof), ...next]),
    exitCode: proof.result === 'failed' ? EXIT.failed : asked.needsPermission ? EXIT.waiting : EXIT.done,
  };
}

import { isTestFile } from '../../checks/tree';
import { MISSING_TESTS_CHAIN } from '../../domain/chain/chain';
import type { Job, NewJob } from '../../domain/job/job';
import type { ModelName } from '../../domain/model';
import { badInput } from '../../domain/problem';
import type { Proof } from '../../domain/proof/proof';
import { listed } from '../../domain/text';
import { changedPaths } from '../../git/changes';
import { treeOf } from '../../git/commits';
import { resolveRange } from '../../git/range';
import { git } from '../../git/run';
import { createIssue } from '../tracker/issues';
import type { Project } from '../project';
import { startJob } from '../jobs/start';

const MAX_SUBJECTS = 20;

export interface MissingTests {
  /** The revision that the change in the user's files starts from. */
  base: string;
  /** Its proof with strength, which spares the job from measuring again if it is still current. */
  proof?: Proof | undefined;
  model?: ModelName | undefined;
  testCommand?: string | undefined;
}

/** Starts a job that adds only tests, for the gaps of the change that the user's files contain. */
export async function writeMissingTests(project: Project, request: MissingTests): Promise<Job> {
  const { root } = project.repository;
  const { proof, model, testCommand } = request;
  const { base, head } = await resolveRange(root, request.base);
  const subjects = await git(root, [
    'log',
    '--no-show-signature',
    `-${MAX_SUBJECTS}`,
    '--format=- %s',
    `${base}..${head}`,
  ]);
  const body = subjects && `The change has these commits:\n${subjects}`;
  const issue = createIssue(project, { title: 'Add missing tests', body });

  const skipToTests = async (job: NewJob): Promise<NewJob> => {
    const changed = await changedPaths(root, base, job.base.commit);
    const files = changed.filter((path) => !isTestFile(path));
    if (files.length === 0)
      throw badInput(`Your files change no code since "${request.base}", so no test is missing.`);
    const title = `Add missing tests for ${listed(
      files.map((path) => path.replace(/.*\//, '')),
      2,
    )}`;
    project.store.issues.save({ ...issue, title });
    const isCurrent =
      proof?.strength?.level === 'weak' && proof.tree === (await treeOf(root, job.base.commit));
    const text = `${title}\n\n${body}`.trim();
    return {
      ...job,
      issue: { title, body },
      testsFor: base,
      measuresStrength: true,

      work: {
        ...job.work,
        intake: {
          language: 'English',
          text,
          summary: title,
          type: 'other',
          keywords: [],
          areas: [],
          notices: [],
        },
        understanding: { problem: title, candidates: [], files, context: [], confidence: 100, reasons: [] },
        acceptedTestChanges:
          proof?.ledger?.testChanges.flatMap(({ id, accepted }) => (accepted ? id : [])) ?? [],
        // Its runs were not stored with this job.
        ...(isCurrent && { proof: { ...proof, runs: [] } }),
      },
    };
  };
  const start = {
    issueId: issue.id,
    model,
    testCommand,
    ownWay: { chain: MISSING_TESTS_CHAIN, adapt: skipToTests },
  };
  return startJob(project, start).catch((error: unknown) => {
    project.store.issues.remove(issue.id);
    throw error;
  });
}

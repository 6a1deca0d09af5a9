import { actOnJob } from '../../app/jobs/act';
import { askAboutJob } from '../../app/chat/ask-about-job';
import type { ModelName } from '../../domain/model';
import { answerInTerminal } from '../answer';
import { prepareModel } from '../downloads';
import type { CommonOptions } from '../host';
import { withProject } from '../project';
import type { Result } from '../result';
import { lines } from '../terminal';

export const instruct = (jobId: string, instruction: string, options: CommonOptions): Promise<Result> =>
  withProject(options, async (project) => {
    await actOnJob(project, jobId, { type: 'instruct', instruction });
    return { json: { job: jobId }, text: lines(['Sent. The model reads it before its next reply.']) };
  });

export const ask = (
  jobId: string,
  question: string,
  options: CommonOptions & { model?: ModelName },
): Promise<Result> =>
  withProject(options, async (project) => {
    const model = options.model && (await prepareModel(project.host, options.model, false));
    return answerInTerminal((asked) => askAboutJob(project, jobId, question, { ...asked, model }));
  });

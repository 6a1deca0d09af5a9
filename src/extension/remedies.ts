import * as vscode from 'vscode';
import { actOnJob } from '../app/jobs/act';
import { viewJob } from '../app/jobs/view';
import type { Project } from '../app/project';
import type { JobAction } from '../domain/job/action';
import type { Job } from '../domain/job/job';
import type { Remedy } from '../domain/problem';
import type { Models } from '../models/models';
import type { EditorAccess } from './forge-access';
import { installed } from './models/download';
import type { Keys } from './models/keys';
import { reachServer } from './models/servers';
import type { ModelSetup } from './models/setup';

/** What the job resumes with. */
type ResumeOptions = Omit<Extract<JobAction, { type: 'resume' }>, 'type'>;

async function raiseCap(caps: Job['caps'], cap: keyof Job['caps']): Promise<ResumeOptions | undefined> {
  const typed = await vscode.window.showInputBox({
    title: 'Raise the Cap for This Job',
    prompt: `The most ${cap} that this job may use in total. The cap is now ${caps[cap]}.`,
    value: String(caps[cap] * 2),
    validateInput: (text) =>
      Number.isFinite(Number(text)) && Number(text) > caps[cap]
        ? undefined
        : `Type a number above ${caps[cap]}.`,
  });
  return typed ? { caps: { ...caps, [cap]: Number(typed) } } : undefined;
}

/** What the button of each remedy does. */
export class Remedies {
  constructor(
    private readonly models: Models,
    private readonly setup: ModelSetup,
    private readonly keys: Keys,
    private readonly forge: EditorAccess,
  ) {}

  /** Undefined if the user backed out. */
  async apply(remedy: Remedy, job?: Job): Promise<ResumeOptions | undefined> {
    switch (remedy.action) {
      case 'chooseModel': {
        const model = await this.setup.chooseDefault();
        return model ? { model } : undefined;
      }
      case 'setKey':
        return (await this.keys.ask(remedy.provider)) ? {} : undefined;
      case 'signIn':
        await this.forge.signInAgain(remedy.host);
        return undefined;
      case 'startServer':
        return (await reachServer(this.models, remedy.provider)) ? {} : undefined;
      case 'installModel': {
        const model = await installed(this.models, remedy.model);
        if (!model) return undefined;
        return model === remedy.model ? {} : { model };
      }
      case 'raiseCap':
        return job && raiseCap(job.caps, remedy.cap);
    }
  }

  async applyAndResume(project: Project, remedy: Remedy, jobId: string): Promise<void> {
    const options = await this.apply(remedy, (await viewJob(project, jobId)).job);
    // A download takes long enough for the job to have been resumed some other way.
    if (options && (await viewJob(project, jobId)).actions.includes('resume'))
      await actOnJob(project, jobId, { type: 'resume', ...options });
  }
}

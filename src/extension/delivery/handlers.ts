import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { getJob } from '../../app/jobs/read';
import { actOnJob } from '../../app/jobs/act';
import { offeredChanges, patchOf } from '../../app/jobs/changes';
import { deliverableJob, previewDelivery } from '../../app/delivery/deliver';
import { followPullRequest } from '../../app/delivery/follow';
import type { DeliveryRequest } from '../../domain/delivery';
import { listed } from '../../domain/text';
import type { Handlers } from '../../protocol/panel';
import { badInput } from '../../domain/problem';
import { openDocument } from '../hunks/proposals';
import type { Visit } from '../panel/presenter';
import { chooseFeedback } from './feedback';

/** What the job screen's delivery controls do. */
export function deliveryHandlers({ project, host }: Visit, jobId: string): Handlers {
  /** Committing writes to the disk, under whatever the user has typed and not saved. */
  async function unsavedFiles({ way }: DeliveryRequest): Promise<string> {
    if (way === 'pull-request') return '';
    const paths = (await offeredChanges(getJob(project, jobId))).map((change) => change.path);
    return listed(paths.filter((file) => openDocument(host.projects.uriOf(project, file))?.isDirty));
  }

  return {
    async previewDelivery(request) {
      const preview = await previewDelivery(project, jobId, request);
      const unsaved = await unsavedFiles(request);
      if (unsaved) preview.cautions.unshift(`Not saved yet: ${unsaved}. Save before you commit.`);
      return preview;
    },
    async deliver(request) {
      const unsaved = await unsavedFiles(request);
      if (unsaved) throw badInput(`Save ${unsaved} first.`);
      await actOnJob(project, jobId, { type: 'deliver', request });
    },
    async followPullRequest() {
      await followPullRequest(project, jobId, { signIn: 'ask', maxWaitSeconds: 5 });
    },
    chooseFeedback: () => chooseFeedback(project, jobId),
    async savePatch() {
      const name = `${path.posix.basename(deliverableJob(project, jobId).branch)}.patch`;
      const file = await vscode.window.showSaveDialog({
        title: 'Save Patch',
        defaultUri: vscode.Uri.file(path.join(os.homedir(), name)),
        filters: { Patch: ['patch', 'diff'] },
      });
      if (!file) return;
      await vscode.workspace.fs.writeFile(file, Buffer.from(await patchOf(deliverableJob(project, jobId))));
      vscode.window.setStatusBarMessage('The patch is saved.', 5000);
    },
  };
}

import * as vscode from 'vscode';
import { getJob } from '../../app/jobs/read';
import { offeredChanges } from '../../app/jobs/changes';
import type { Project } from '../../app/project';
import type { FileChange } from '../../domain/hunks/hunk';
import { type Placement, placeHunks } from '../../domain/hunks/placement';
import type { Job } from '../../domain/job/job';
import { isUtf8Text } from '../../git/codec';
import { decodeFile } from '../../git/encoding';
import { textLike } from '../../git/file-change';
import type { Projects } from '../projects';

/** A job's change, waiting for review in one repository. */
export interface Proposal {
  project: Project;
  job: Job;
  files: { change: FileChange; uri: vscode.Uri }[];
}

/** A hunk where it stands in the user's file now. */
export interface PlacedHunk extends Placement {
  proposal: Proposal;
  change: FileChange;
  uri: vscode.Uri;
  fileExists: boolean;
}

export async function loadProposal(projects: Projects, project: Project, jobId: string): Promise<Proposal> {
  const job = getJob(project, jobId);
  // A job whose commits are gone has no hunks, and its panel says why.
  const changes = await offeredChanges(job).catch(() => []);
  return {
    project,
    job,
    files: changes.map((change) => ({ change, uri: projects.uriOf(project, change.path) })),
  };
}

export const hunkIdsOf = ({ files }: Proposal) =>
  files.flatMap(({ change }) => change.hunks.map(({ id }) => id));

/** Its hunks stay visible while tests run on what was kept, but none can be decided. */
export const isRechecking = ({ cursor }: Job) => cursor.stage === 'recheck' || cursor.asker === 'recheck';

export const sameUri = (a: vscode.Uri, b: vscode.Uri) => a.toString() === b.toString();

export const openDocument = (uri: vscode.Uri) =>
  vscode.workspace.textDocuments.find((document) => sameUri(document.uri, uri));

/** What the user has in a file, saved or not; `undefined` if there is no such file. */
export async function textNow(
  { project }: Proposal,
  { change, uri }: Proposal['files'][number],
): Promise<string | undefined> {
  const bytes = await vscode.workspace.fs.readFile(uri).then(undefined, () => undefined);
  // A document outlives its file, so only the disk knows whether that is gone.
  if (!(bytes instanceof Uint8Array)) return undefined;
  const document = openDocument(uri);
  // The document may be open in the wrong encoding, which accepting a hunk puts right.
  if (document && (document.isDirty || isUtf8Text(bytes))) return document.getText();
  const stored = await decodeFile(project.repository.root, change.path, bytes);
  return stored?.text ?? textLike(change, Buffer.from(bytes));
}

export function placeFile(
  proposal: Proposal,
  { change, uri }: Proposal['files'][number],
  text: string | undefined,
): PlacedHunk[] {
  const accepted = change.hunks.filter(({ id }) => proposal.job.decisions[id] === 'accepted');
  return placeHunks(change, text, new Set(accepted.map(({ id }) => id))).map((placement) => ({
    ...placement,
    proposal,
    change,
    uri,
    fileExists: text !== undefined,
  }));
}

/** Reads each file once, however many of the proposals change it. */
export async function placeProposals(proposals: Proposal[]): Promise<PlacedHunk[][]> {
  const readers = new Map(
    proposals.flatMap((proposal) =>
      proposal.files.map((file) => [file.uri.toString(), () => textNow(proposal, file)] as const),
    ),
  );
  const texts = new Map(
    await Promise.all([...readers].map(async ([key, read]) => [key, await read()] as const)),
  );
  return proposals.map((proposal) =>
    proposal.files.flatMap((file) => placeFile(proposal, file, texts.get(file.uri.toString()))),
  );
}

/** A hunk that only adds has the line above it, from which its thread hangs. */
export const firstLine = ({ fileExists, start, end }: PlacedHunk) =>
  fileExists ? Math.max(0, Math.min(start, end - 1)) : 0;
export const lastLine = ({ fileExists, end }: PlacedHunk) => (fileExists ? Math.max(0, end - 1) : Infinity);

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

/** A job's change, on offer in one repository. */
export interface Offer {
  project: Project;
  job: Job;
  files: { change: FileChange; uri: vscode.Uri }[];
}

/** A hunk where it stands in the user's file now. */
export interface Placed extends Placement {
  offer: Offer;
  change: FileChange;
  uri: vscode.Uri;
  fileExists: boolean;
}

export async function loadOffer(projects: Projects, project: Project, jobId: string): Promise<Offer> {
  const job = getJob(project, jobId);
  // A job whose commits are gone offers nothing, and its panel says why.
  const changes = await offeredChanges(job).catch(() => []);
  return {
    project,
    job,
    files: changes.map((change) => ({ change, uri: projects.uriOf(project, change.path) })),
  };
}

export const hunkIdsOf = ({ files }: Offer) =>
  files.flatMap(({ change }) => change.hunks.map(({ id }) => id));

/** Its hunks stay on show while tests run on what was kept, but none can be decided. */
export const isRechecking = ({ cursor }: Job) => cursor.stage === 'recheck' || cursor.asker === 'recheck';

export const sameUri = (a: vscode.Uri, b: vscode.Uri) => a.toString() === b.toString();

export const openDocument = (uri: vscode.Uri) =>
  vscode.workspace.textDocuments.find((document) => sameUri(document.uri, uri));

/** What the user has in a file, saved or not; `undefined` if there is no such file. */
export async function textNow(
  { project }: Offer,
  { change, uri }: Offer['files'][number],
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
  offer: Offer,
  { change, uri }: Offer['files'][number],
  text: string | undefined,
): Placed[] {
  const accepted = change.hunks.filter(({ id }) => offer.job.decisions[id] === 'accepted');
  return placeHunks(change, text, new Set(accepted.map(({ id }) => id))).map((placement) => ({
    ...placement,
    offer,
    change,
    uri,
    fileExists: text !== undefined,
  }));
}

/** Reads each file once, however many of the offers change it. */
export async function placeOffers(offers: Offer[]): Promise<Placed[][]> {
  const readers = new Map(
    offers.flatMap((offer) =>
      offer.files.map((file) => [file.uri.toString(), () => textNow(offer, file)] as const),
    ),
  );
  const texts = new Map(
    await Promise.all([...readers].map(async ([key, read]) => [key, await read()] as const)),
  );
  return offers.map((offer) =>
    offer.files.flatMap((file) => placeFile(offer, file, texts.get(file.uri.toString()))),
  );
}

/** A hunk that only adds has the line above it, from which its thread hangs. */
export const firstLine = ({ fileExists, start, end }: Placed) =>
  fileExists ? Math.max(0, Math.min(start, end - 1)) : 0;
export const lastLine = ({ fileExists, end }: Placed) => (fileExists ? Math.max(0, end - 1) : Infinity);

// Not @huggingface/hub: it neither checks a download nor continues one, and fails on mirrors that send no ETag.
import { z } from 'zod';
import { badInput, failure, ProblemError, type Remedy } from '../../domain/problem';
import { connectionFailure, request } from '../http';

export interface HubFile {
  repository: string;
  revision: string;
  path: string;
  bytes: number;
  /** SHA-256 of a large file; git's blob id of a small one. */
  hash: string;
}

/** The hub answered, but will not give this model to this user. */
export class HubRefusal extends ProblemError {}

/** For a model that Fixwright chose, whose name the user has no reason to check. */
export function asRefusedDefault(error: unknown, title: string, instead: string, remedy?: Remedy): unknown {
  if (!(error instanceof HubRefusal)) return error;
  return failure(
    `The model hub refuses ${title}, which Fixwright uses by default. A proxy, the mirror in HF_ENDPOINT or an expired HF_TOKEN may be the cause. Check those, or ${instead}.`,
    remedy,
  );
}

const Hash = z.string().regex(/^[\da-f]{40,64}$/);
const Info = z.object({
  sha: Hash,
  cardData: z.object({ license: z.union([z.string(), z.array(z.string())]).optional() }).nullish(),
});
const Tree = z.array(
  z.object({ path: z.string(), size: z.number(), oid: Hash, lfs: z.object({ oid: Hash }).optional() }),
);

const hubAddress = () => (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');

export function unreachableHub(error: unknown): unknown {
  const fault = connectionFailure(error);
  if (!fault) return error;
  return failure(
    `Cannot reach ${new URL(hubAddress()).host} (${fault}). Check the network, HTTPS_PROXY and HF_ENDPOINT, then retry: a download resumes where it stopped.`,
  );
}

async function get(repository: string, route: string, signal: AbortSignal, headers = {}) {
  const token = process.env.HF_TOKEN?.trim();
  const response = await request(`${hubAddress()}/${route}`, {
    signal,
    headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const { status } = response;
  if (![401, 403, 404].includes(status))
    throw failure(`The model hub failed (${status}) on ${repository}. Retry later.`);
  const message = `The model hub refuses ${repository} (${status}). Check the name, set HF_TOKEN if the model is gated, or choose another model.`;
  throw new HubRefusal(badInput(message, { action: 'chooseModel' }).problem);
}

export const getFile = ({ repository, revision, path }: HubFile, from: number, signal: AbortSignal) =>
  get(repository, `${repository}/resolve/${revision}/${path}`, signal, {
    'accept-encoding': 'identity',
    ...(from > 0 && { range: `bytes=${from}-` }),
  });

/** A repository's licence and the files at its top level. */
export async function describeRepository(repository: string, signal: AbortSignal) {
  const read = async (route: string) => (await get(repository, `api/models/${route}`, signal)).json();
  try {
    const { sha: revision, cardData } = Info.parse(await read(repository));
    const tree = Tree.parse(await read(`${repository}/tree/${revision}`));
    return {
      licence: [cardData?.license ?? 'not stated'].flat().join(', '),
      files: tree
        .filter(({ path }) => /^\w[\w.+-]*$/.test(path))
        .map(({ path, size, oid, lfs }): HubFile => {
          return { repository, revision, path, bytes: size, hash: lfs?.oid ?? oid };
        }),
    };
  } catch (error) {
    if (error instanceof z.ZodError || error instanceof SyntaxError)
      throw failure(
        `The model hub's list of the files of ${repository} cannot be read. Check HF_ENDPOINT and the proxy, and set HF_TOKEN if the model is gated.`,
      );
    throw unreachableHub(error);
  }
}

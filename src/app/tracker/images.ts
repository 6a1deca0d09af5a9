import { IMAGE_LIMITS, type NamedImage } from '../../domain/image';
import { textOf, withComments, type Issue } from '../../domain/issues/issue';
import { badInput, problemOf } from '../../domain/problem';
import { counted } from '../../domain/text';
import type { ForgeConnection } from '../../forge/connection';
import { addressOfImage, fetchImage } from '../../forge/issues/images';
import { cleanReport } from '../../stages/intake/clean';
import type { ImageOwner } from '../../store/images';
import type { Project } from '../project';

/** Saves parsing most issues. */
const MAY_CONTAIN_IMAGE = /!\[|<(img|video)/i;

export function checkImageCount(count: number): void {
  if (count > IMAGE_LIMITS.count)
    throw badInput(
      `An issue can have at most ${IMAGE_LIMITS.count} images. Remove the least important ones.`,
    );
}

/** Runs `change`, and undoes it if the owner would then have too many. */
function changeImages({ store }: Project, owner: ImageOwner, change: () => void): void {
  store.transaction(() => {
    change();
    checkImageCount(store.images.list(owner).length);
  });
}

export type { ImageOwner };

export const listImages = ({ store }: Project, owner: ImageOwner) => store.images.list(owner);

export const findImage = ({ store }: Project, id: string) => store.images.find(id);

export const attachImage = (project: Project, owner: ImageOwner, image: NamedImage): void =>
  changeImages(project, owner, () => project.store.images.attach(owner, image));

/** Without an id, all of them. */
export const detachImages = ({ store }: Project, owner: ImageOwner, id?: string): void =>
  store.images.detach(owner, id);

export const copyImages = (project: Project, from: ImageOwner, to: ImageOwner): void =>
  changeImages(project, to, () => project.store.images.copy(from, to));

/** Up to `room` of the screenshots that an issue and its comments show. A notice says why any other is missing. */
export async function fetchScreenshots({ forge }: Project, issue: Issue, room: number) {
  const text = textOf(withComments(issue));
  const addresses = MAY_CONTAIN_IMAGE.test(text) ? [...new Set(cleanReport(text).screenshots)] : [];
  const images: NamedImage[] = [];
  const notices: string[] = [];
  const { origin } = issue;
  if (addresses.length === 0) return { images, notices };
  if (!origin) {
    const links = counted(addresses.length, 'linked image');
    return {
      images,
      notices: [
        `Skipped ${links}: images are fetched only for issues on GitHub, GitLab or Gitea. Attach any that the model should see.`,
      ],
    };
  }

  let account: ForgeConnection;
  try {
    account = await forge.connection(origin.host, { signIn: 'silent' });
  } catch (error) {
    return { images, notices: [`The issue’s screenshots were not fetched. ${problemOf(error).message}`] };
  }
  // Badges and other hosts' images take no room, but an issue cannot keep the job waiting for ever.
  const tried = addresses.slice(0, room > 0 ? 2 * IMAGE_LIMITS.count : 0);
  const results = await Promise.allSettled(
    tried.map((address, index) =>
      fetchImage(account, addressOfImage(account.server, origin, address), `Screenshot ${index + 1}`),
    ),
  );
  for (const result of results) {
    if (result.status === 'fulfilled') images.push(result.value);
    else notices.push(problemOf(result.reason).message);
  }
  const over = addresses.length - tried.length + images.splice(room).length;
  if (over > 0)
    notices.push(
      `Skipped ${counted(over, 'more screenshot')}: a job can have at most ${IMAGE_LIMITS.count} images.`,
    );
  return { images, notices };
}

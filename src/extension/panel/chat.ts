import { Chats } from '../../app/chat/chats';
import { soon } from '../soon';
import type { Visit } from './presenter';

const STREAM_MILLISECONDS = 100;

export const chats = new Chats();

/**
 * Keeps a screen with a chat drawn. An answer redraws it many times a second, which must not ask git each time,
 * so `read` runs again only once the project has changed, or on `refresh`.
 */
export function followChat<View>(visit: Visit, read: () => Promise<View>) {
  const { events } = visit.project;
  let view: Promise<View> | undefined;
  const refresh = () => {
    view = undefined;
    visit.redraw();
  };
  const stream = soon(STREAM_MILLISECONDS, () => visit.redraw());
  events.on('changed', refresh);
  chats.on('progress', stream);
  visit.ended.addEventListener('abort', () => {
    events.off('changed', refresh);
    chats.off('progress', stream);
  });
  return { current: () => (view ??= read()), refresh };
}

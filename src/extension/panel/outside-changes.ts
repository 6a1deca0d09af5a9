import { watchCheckout } from '../watch-checkout';
import type { Visit } from './presenter';

/** Redraws on what can make the screen's proof stale. */
export function redrawOnOutsideChanges(visit: Visit, refresh: () => void, hasProof: () => boolean): void {
  const watcher = watchCheckout(visit.host.projects, visit.project, refresh, hasProof);
  visit.ended.addEventListener('abort', () => void watcher.dispose());
}

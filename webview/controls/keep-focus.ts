/** Where an element was, since a removed one no longer knows its neighbours. */
interface Position {
  element: Element;
  parent: Element;
  previous: Element | null;
}

/** Of the element and each ancestor below `root`, outermost first. */
function positionsOf(element: Element, root: Element): Position[] {
  const parent = element.parentElement;
  if (element === root || !parent) return [];
  return [...positionsOf(parent, root), { element, parent, previous: element.previousElementSibling }];
}

/** What is now in the place of the part that was removed or disabled. */
function replacementIn(positions: Position[]): Element | undefined {
  const lost = positions.find(({ element }) => !element.isConnected || element.hasAttribute('disabled'));
  if (!lost) return undefined;
  const { element, parent, previous } = lost;
  if (element.isConnected) return parent;
  if (previous && !previous.isConnected) return parent;
  const next = previous ? (previous.nextElementSibling ?? previous) : parent.firstElementChild;
  // A second Enter must not press a button that the user never moved to.
  return next instanceof HTMLElement && next.tabIndex < 0 && !next.shadowRoot ? next : parent;
}

/**
 * When the focused control is removed or disabled, the browser sends the keyboard back to the top of the page.
 * This keeps it in the control's place, unless the screen has moved it somewhere better.
 */
export function keepFocus(root: HTMLElement) {
  let positions: Position[] = [];

  function restore() {
    const active = document.activeElement;
    if (!document.hasFocus() || (active !== document.body && !active?.hasAttribute('disabled'))) return;
    const target = replacementIn(positions);
    if (!(target instanceof HTMLElement)) return;
    if (!target.hasAttribute('tabindex')) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }
  const restoreSoon = () => void setTimeout(restore);

  const listening = new AbortController();
  const { signal } = listening;
  root.addEventListener(
    'focusin',
    ({ target }) => (positions = target instanceof Element ? positionsOf(target, root) : []),
    { signal },
  );
  // A click on empty space leaves the focus on the page on purpose.
  window.addEventListener('pointerdown', () => (positions = []), { signal });
  // The control may have gone while one of the editor's dialogs had the focus.
  window.addEventListener('focus', restoreSoon, { signal });
  const observer = new MutationObserver(restoreSoon);
  observer.observe(root, { childList: true, subtree: true, attributeFilter: ['disabled'] });
  return () => {
    listening.abort();
    observer.disconnect();
  };
}

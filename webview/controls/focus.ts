/** Focuses a toolkit element, which draws its inner control only after it has joined the page. */
export function focusSoon(element: HTMLElement) {
  const timer = setTimeout(() => element.focus());
  return () => clearTimeout(timer);
}

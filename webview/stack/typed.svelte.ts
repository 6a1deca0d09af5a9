/** A field that is stored at every keystroke. What the host sends back lags behind, and must not undo the typing. */
export function typed(stored: () => string, store: (text: string) => Promise<unknown>) {
  let ahead = $state<string>();
  let unanswered = $state(0);
  $effect(() => {
    if (unanswered === 0 && ahead === stored()) ahead = undefined;
  });
  return {
    get value() {
      return ahead ?? stored();
    },
    set value(text: string) {
      ahead = text;
      unanswered++;
      void store(text).finally(() => unanswered--);
    },
  };
}

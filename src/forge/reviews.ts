/** An approval that says more than "Looks good to me" may ask for something. */
export const isMerePraise = (approval: string) => approval.length <= 30;

/** An approval that says more than "Looks good to me" may ask for something. */
export const isPlainApproval = (approval: string) => approval.length <= 30;

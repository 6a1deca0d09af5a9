import path from 'node:path';

/** Has a folder for each repository. */
export const statesIn = (home: string) => path.join(home, 'repositories');

export const stateFolderOf = (home: string, key: string) => path.join(statesIn(home), key);

export const storeFileOf = (home: string, key: string) => path.join(stateFolderOf(home, key), 'store.sqlite');

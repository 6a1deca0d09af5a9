export const PAGE_SIZE = 100;

export interface Page<Item> {
  items: Item[];
  hasMore: boolean;
}

export const linksToNext = (link: string | null | undefined) => link?.includes('rel="next"') ?? false;

/** The first `most` items of a list, over as many pages as that takes. */
export async function allPages<Item>(read: (page: number) => Promise<Page<Item>>, most = 1000) {
  const all: Item[] = [];
  for (let page = 1; all.length < most; page++) {
    const { items, hasMore } = await read(page);
    all.push(...items);
    if (!hasMore || items.length === 0) break;
  }
  return all.slice(0, most);
}

import type { PageEntry } from '#portal/ui';

const found = import.meta.glob<PageEntry>('../../../../libs/*/*/web/page.ts', { eager: true, import: 'default' });

/** Every library's page, in the order of the navigation. */
export const PAGES = Object.values(found).toSorted((a, b) => a.order - b.order);

import { createHash } from 'node:crypto';
import { z } from 'zod';
import {
  type Author,
  type Entry,
  type EntryBasis,
  EntrySource,
  EntryStatus,
  EntryType,
  type Prisma,
  type Tx,
} from '#db';
import { unlinked } from '#posts';
import { findSecret } from '#secrets';
import { pageOf, PageQuery } from '#skill';

export type Authored = Entry & { author: Author };
export type Wording = Pick<Entry, 'type' | 'title' | 'body' | 'url' | 'projectStatus'>;

/** What is left of an entry whose text must not be kept. */
export const NO_WORDING = { title: null, body: '', url: null, projectKey: null, projectStatus: null };
export const WITH_AUTHOR = { author: true } as const;
export const PROMOTED: EntryStatus[] = ['canonical', 'superseded'];
export const WAITING: EntryStatus[] = ['held', 'pending'];

const CONFIDENCE: Record<EntryBasis, number> = { steward: 1, review: 0.9, trust: 0.7, authorship: 0.6 };
const GRAPH_LOCK = 72_707_371;

export const RowId = z.coerce
  .number('must be a number, such as 12')
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const IdPage = PageQuery.extend({ cursor: RowId.optional() });
export const EntryPage = IdPage.extend({ status: z.enum(EntryStatus).optional() });

const AuthorView = z.object({ id: z.int(), name: z.string(), fid: z.int().nullable() });

export const EntryView = z.object({
  id: z.int(),
  status: z.enum(EntryStatus),
  type: z.enum(EntryType),
  title: z.string().nullable(),
  body: z.string(),
  url: z.string().nullable(),
  projectStatus: z.string().nullable(),
  /** The fields above as one text. */
  text: z.string(),
  author: AuthorView,
  quoting: z.string().nullable(),
  source: z.enum(EntrySource),
  confidence: z.number(),
  reason: z.string().nullable(),
  submittedAt: z.date(),
  promotedAt: z.date().nullable(),
});
export type EntryView = z.infer<typeof EntryView>;

/** The entry's wording, without its project status if the project has a newer one. */
export function currentWordingOf(entry: Entry): Wording {
  return entry.hasOldStatus ? { ...entry, projectStatus: null } : entry;
}

export function viewOf(entry: Authored): EntryView {
  const { author, basis, status } = entry;
  const wording = currentWordingOf(entry);
  return {
    ...entry,
    ...wording,
    text: textOf(wording),
    author: { id: author.id, name: nameOf(author), fid: author.fid },
    confidence: basis && PROMOTED.includes(status) ? CONFIDENCE[basis] : 0,
  };
}

/** The 4 of "#4". */
export function numberIn(text: string): number | undefined {
  return /^#\d{1,9}$/.test(text) ? Number(text.slice(1)) : undefined;
}

export const isQueue = (status?: EntryStatus): boolean => status !== undefined && WAITING.includes(status);

/** Newest first. Waiting entries are a queue, so they come oldest first. */
export async function pageOfEntries(tx: Tx, where: Prisma.EntryWhereInput, page: z.output<typeof EntryPage>) {
  const { status, cursor, limit } = page;
  const rows = await tx.entry.findMany({
    where: { AND: where, status, id: isQueue(status) ? { gt: cursor } : { lt: cursor } },
    orderBy: { id: isQueue(status) ? 'asc' : 'desc' },
    take: limit + 1,
    include: WITH_AUTHOR,
  });
  return pageOf(rows.map(viewOf), limit, ({ id }) => String(id));
}

/** The name has no @, because Telegram would notify whoever has that Farcaster handle as their Telegram username. */
export function nameOf({ name, handle, fid }: Author): string {
  return name ?? handle ?? `FID ${fid}`;
}

export function textOf({ type, title, body, url, projectStatus }: Wording): string {
  const heading = type === 'project' && title ? `Project: ${title}` : title;
  const link = url && !body.includes(url) && url;
  return [heading, projectStatus && `Status: ${projectStatus}`, body, link].filter(Boolean).join('\n');
}

export function citationOf({ id, author, quoting }: EntryView): string {
  // Members choose their own names and no steward reviews them, so links in a name are disabled.
  return unlinked(`#${id} by ${author.name}${quoting ? `, quoting ${quoting}` : ''}`);
}

export function secretIn(wording: Wording, { name, handle }: Pick<Author, 'name' | 'handle'>): string | undefined {
  return findSecret([textOf(wording), name, handle].join('\n'));
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}

/**
 * Lets one transaction change entries at a time, so that caps, duplicate checks and a project's current status are
 * exact. If you also need an approval's lock, take that one first.
 */
export async function lockGraph(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(${GRAPH_LOCK})`;
}

/** Gives entries a new status, and writes it in their history. */
export async function moveEntries(
  tx: Tx,
  ids: number[],
  { by, ...data }: { status: EntryStatus; by: string; reason?: string | null; promotedAt?: Date },
): Promise<void> {
  if (ids.length === 0) return;
  await tx.entry.updateMany({ where: { id: { in: ids } }, data });
  await tx.entryEvent.createMany({
    data: ids.map((entryId) => ({ entryId, status: data.status, by, note: data.reason })),
  });
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { checkJson } from '#bounds';
import { asJson, type Author, Db, EntryType, isDatabaseOutage, type Tx } from '#db';
import { Refusal } from '#errors';
import { findSecret, redactSecrets } from '#secrets';
import { defineOperation, type Operation, paged, pageOf } from '#skill';
import { clip } from '#text';
import { Clock } from '#time';
import { digestOf, IdPage, lockGraph, secretIn, type Wording } from '../entry.js';
import { Authors } from '../trust/authors.js';
import { Contribution, wordingOf } from './contribution.js';
import { ContributionIntake, secretRefusal } from './intake.js';

const KEPT_CHARACTERS = 8000;
const MOST_VALUES = 1000;

const Item = Contribution.extend({
  id: z.string().regex(/^[\w.:-]{1,100}$/),
  fid: z.int32().min(1),
  username: z.string().max(100).nullish(),
  type: z.enum(EntryType),
  body: Contribution.shape.body.unwrap().min(1),
  ts: z.number().min(0).optional(),
});

type Readable = z.infer<typeof Item> & { wording: Wording };

interface Ledgered {
  digest: string;
  problem?: string;
  text?: string;
}

class HoldsSecret extends Refusal {}

function parseJson(raw: string): unknown {
  checkJson(raw, MOST_VALUES);
  try {
    return asJson(JSON.parse(raw));
  } catch {
    throw new Refusal('It is not JSON.');
  }
}

/** A website's author cannot be asked to try again, so an item with a misplaced status keeps it in its text. */
function wordingOfItem(item: z.infer<typeof Item>): Wording {
  try {
    return wordingOf(item);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return {
      type: item.type,
      title: item.title || null,
      body: [item.body, item.projectStatus].filter(Boolean).join('\n'),
      url: item.url || null,
      projectStatus: null,
    };
  }
}

function readItem(raw: string): Readable {
  const { data: item, error } = Item.safeParse(parseJson(raw));
  if (!item) throw new Refusal(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
  const wording = wordingOfItem(item);
  const secret = secretIn(wording, { name: item.id, handle: item.username ?? null });
  if (secret) throw new HoldsSecret(`FID ${item.fid}: ${secretRefusal(secret).message}`);
  return { ...item, wording };
}

function setAside(raw: string, refusal: Refusal): Ledgered {
  // An escaped line break would join a secret to the letter before it, and hide it.
  const text = asJson(raw.replace(/\\[nrt]/g, ' ')) as string;
  const isKept = !(refusal instanceof HoldsSecret || findSecret(text));
  return {
    digest: digestOf(raw),
    problem: redactSecrets(refusal.message),
    text: isKept ? clip(text, KEPT_CHARACTERS) : undefined,
  };
}

/** The Postgres side of the website's queue. */
@Injectable()
export class WebsiteQueue {
  constructor(
    private readonly db: Db,
    private readonly authors: Authors,
    private readonly intake: ContributionIntake,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'knowledge.set_aside',
      description: "List the items from the website's queue that could not be taken",
      input: IdPage,
      output: paged(z.object({ id: z.int(), problem: z.string(), text: z.string().nullable(), at: z.date() })),
      access: { role: 'steward' },
      admin: 'GET contributions/set-aside',
      run: async ({ cursor, limit }, { db }) => {
        const where = { problem: { not: null }, id: { lt: cursor } };
        const rows = await db.websiteItem.findMany({ where, orderBy: { id: 'desc' }, take: limit + 1 });
        return pageOf(rows, limit, ({ id }) => String(id));
      },
    }),
  ];

  /** Stores the list's strings, oldest first. Once this resolves, they can safely be removed from the list. */
  async take(strings: string[]): Promise<void> {
    try {
      await this.takeTogether(strings);
    } catch (error) {
      if (isDatabaseOutage(error)) throw error;
      // The database refused one of them, which must not hold up the rest.
      if (strings.length > 1) for (const raw of strings) await this.take([raw]);
      else
        await this.db.websiteItem.createMany({
          data: strings.map((raw) => setAside(raw, new Refusal('It could not be stored.'))),
        });
    }
  }

  private takeTogether(strings: string[]): Promise<void> {
    return this.db.transact(async (tx) => {
      await lockGraph(tx);
      const fresh = new Map(strings.map((raw) => [digestOf(raw), raw]));
      const taken = await tx.websiteItem.findMany({ where: { digest: { in: [...fresh.keys()] } } });
      for (const { digest } of taken) fresh.delete(digest);

      const ledger: Ledgered[] = [];
      const items = new Map<string, Readable>();
      for (const raw of fresh.values()) {
        try {
          items.set(raw, readItem(raw));
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          ledger.push(setAside(raw, error));
        }
      }
      if (items.size > 0) ledger.push(...(await this.admit(tx, items)));
      await tx.websiteItem.createMany({ data: ledger });
    });
  }

  private async admit(tx: Tx, items: Map<string, Readable>): Promise<Ledgered[]> {
    const ids = [...items.values()].map(({ id }) => id);
    const stored = await tx.entry.findMany({ where: { ref: { in: ids } }, select: { ref: true } });
    const usedIds = new Set(stored.map(({ ref }) => ref));
    const ledger: Ledgered[] = [];
    const fresh: [string, Readable][] = [];
    for (const [raw, item] of items) {
      if (usedIds.has(item.id)) ledger.push(setAside(raw, new Refusal('An earlier item had the same id.')));
      else fresh.push([raw, item]);
      usedIds.add(item.id);
    }

    const authors = await this.authors.byFid(
      tx,
      new Map(fresh.map(([, { fid, username }]) => [fid, username || null])),
    );
    const admissions = await this.intake.admit(
      tx,
      fresh.map(([, { id, fid, ts = Infinity, wording }]) => ({
        wording,
        author: authors.get(fid) as Author,
        source: 'website',
        ref: id,
        submittedAt: new Date(Math.min(ts, this.clock.now())),
      })),
    );
    for (const [index, [raw]] of fresh.entries()) {
      const admission = admissions[index];
      ledger.push(admission instanceof Refusal ? setAside(raw, admission) : { digest: digestOf(raw) });
    }
    return ledger;
  }
}

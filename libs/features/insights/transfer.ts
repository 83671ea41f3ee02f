import { Injectable } from '@nestjs/common';
import { Bots, Chats, chatsById } from '#bots';
import { Channels } from '#channel';
import { Settings } from '#config';
import { Db, jsonb, Prisma } from '#db';
import type { Transfer } from '#skill';
import { type Entry, readEntries, SCOPE } from './entries.js';
import { OutdatedReplies } from './outdated-replies.js';

const upsert = (rows: (Entry & { chatId: number | null; basis: string })[]) => Prisma.sql`
  INSERT INTO "Insight" AS i (id, bot, text, tags, confidence, basis, status, "chatId", "importedFrom", "promotedBy", "discoveredAt", "promotedAt", "referredAt")
  SELECT id, agent, insight, tags, confidence, r.basis, coalesce(r.status, known.status, 'active'), r."chatId",
    ARRAY(SELECT event FROM unnest(source_events) WITH ORDINALITY AS e(event, n)
      WHERE event NOT IN (SELECT 'turn:' || c.id FROM "Candidate" c WHERE "insightId" = r.id) ORDER BY n),
    promoted_by, coalesce(discovered_at, promoted.at), promoted.at, greatest(promoted.at, referred_at, known."referredAt")
  FROM jsonb_to_recordset(${jsonb(rows)}) AS r(id text, agent text, insight text, tags text[], confidence float, basis "Basis",
    status "InsightStatus", "chatId" int, source_events text[], promoted_by text,
    discovered_at timestamptz, promoted_at timestamptz, referred_at timestamptz)
  LEFT JOIN (SELECT id, status, "promotedAt", "referredAt" FROM "Insight") known USING (id),
  LATERAL (SELECT coalesce(promoted_at, discovered_at, known."promotedAt", now()) AS at) promoted
  ON CONFLICT (id) DO UPDATE SET
    (bot, text, tags, confidence, status, "chatId", "importedFrom", "promotedBy", "discoveredAt", "promotedAt", "referredAt") =
    (excluded.bot, excluded.text, excluded.tags, excluded.confidence, excluded.status, excluded."chatId", excluded."importedFrom",
     excluded."promotedBy", excluded."discoveredAt", excluded."promotedAt", excluded."referredAt"),
    basis = CASE WHEN i.basis = 'team' AND excluded.basis = 'owner' THEN i.basis ELSE excluded.basis END
  RETURNING xmax = 0 AS added`;

const stamp = (at: Date) => at.toISOString().replace('.000Z', 'Z');

/** `fleet import insights` and `fleet export insights`. */
@Injectable()
export class InsightTransfer implements Transfer {
  readonly name = 'insights';
  readonly formats = ['jsonl'];

  constructor(
    private readonly settings: Settings,
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly chats: Chats,
    private readonly channels: Channels,
    private readonly outdatedReplies: OutdatedReplies,
  ) {}

  /** An entry whose id is known replaces that insight, so importing a file twice changes nothing. */
  async import({ bytes }: { bytes: Buffer }): Promise<string> {
    const entries = readEntries(bytes, this.settings.zone, this.bots.conciergeName);
    const rows = await Promise.all(entries.map(async (entry) => ({ ...entry, ...(await this.scopeOf(entry)) })));
    const active = await this.db.insight.findMany({ where: { status: 'active' } });
    const stored = await this.db.$queryRaw<{ added: boolean }[]>(upsert(rows));
    const replacements = new Map(rows.map((row) => [row.id, row]));
    const outdated = active.filter(({ id, text }) => {
      const row = replacements.get(id);
      return row && (row.status === 'retired' || row.insight !== text);
    });
    await this.outdatedReplies.withdraw(this.db, outdated);
    const added = stored.filter((row) => row.added).length;
    return `Imported ${stored.length} insight${stored.length === 1 ? '' : 's'}: ${added} new, ${stored.length - added} already known.`;
  }

  export(): Promise<string> {
    return this.lines({ status: { not: 'disputed' } });
  }

  /** Only fleet-wide insights, because this export leaves the machine. */
  exportShared(): Promise<string> {
    return this.lines({ status: 'active', chatId: null });
  }

  private async lines(where: Prisma.InsightWhereInput): Promise<string> {
    const insights = await this.db.insight.findMany({ where, orderBy: [{ promotedAt: 'asc' }, { id: 'asc' }] });
    const turns = await this.db.$queryRaw<{ id: string; events: string[] }[]>`
      SELECT "insightId" AS id, array_agg('turn:' || id ORDER BY id) AS events FROM "Candidate" WHERE "insightId" IS NOT NULL GROUP BY 1`;
    const events = new Map(turns.map((row) => [row.id, row.events]));
    const chats = await chatsById(
      this.db,
      insights.flatMap(({ chatId }) => chatId ?? []),
    );
    const addressOf = (id: number) => `${chats.get(id)?.channel}:${chats.get(id)?.externalId}`;

    const entries = insights.map(({ id, chatId, basis, status, promotedAt, referredAt, ...insight }) => ({
      id,
      discovered_at: stamp(insight.discoveredAt),
      agent: insight.bot,
      confidence: insight.confidence,
      insight: insight.text,
      tags: insight.tags,
      source_events: [...insight.importedFrom, ...(events.get(id) ?? [])],
      promoted_by: insight.promotedBy,
      promoted_at: stamp(promotedAt),
      scope: chatId === null ? 'fleet' : `${addressOf(chatId)}${basis === 'members' ? '/bot' : ''}`,
      ...(referredAt > promotedAt && { referred_at: stamp(referredAt) }),
      ...(status === 'retired' && { status }),
    }));
    return entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  }

  private async scopeOf({ scope }: Entry) {
    const [, channel, externalId, oneBot] = SCOPE.exec(scope) ?? [];
    if (!externalId) return { chatId: null, basis: 'owner' };
    const chatId = await this.chats.idOf(this.channels.chatFor(`${channel}:${externalId}`));
    return { chatId, basis: oneBot ? 'members' : 'owner' };
  }
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Settings } from '#config';
import { Db, type Feed, type FeedItem, type HeadsUp, type HeadsUpForm, type Tx } from '#db';
import { Leads } from '#features/research';
import { type Content, Posts, slotsFrom, withoutAddresses } from '#posts';
import { Clock } from '#time';
import { type Brand, Brands } from './brands.js';
import { summaryGeneration } from './prompts.js';
import { HEADS_UP_ABOVE } from './scorer.js';
import { FeedSettings } from './settings.js';

const UPDATE_ABOVE = 0.9;
const PAGE = 200;
/** A digest is one Telegram message. */
const DIGEST_LIMIT = 3900;

export const Scores = z.record(z.string(), z.number());

type Audience = Pick<HeadsUp, 'bot' | 'chatId' | 'topic'>;

const headsUpKey = (itemId: number, chatId: number) => `heads-up:${itemId}:${chatId}`;
const digestKey = (chatId: number, day: string) => `digest:${chatId}:${day}`;

/** The key of the post that carries a heads-up. */
export const postKeyOf = ({ itemId, chatId, form, day }: HeadsUp): string =>
  form === 'digest' ? digestKey(chatId, day) : headsUpKey(itemId, chatId);

/** Posts relevant items in their brands' groups: the best up to each group's daily cap, and the rest in one digest. */
@Injectable()
export class Announcer {
  constructor(
    private readonly db: Db,
    private readonly brands: Brands,
    private readonly posts: Posts,
    private readonly leads: Leads,
    private readonly settings: Settings,
    private readonly feedSettings: FeedSettings,
    private readonly clock: Clock,
  ) {}

  async announce(): Promise<void> {
    const day = this.clock.today(this.settings.zone);
    for (;;) {
      const items = await this.db.feedItem.findMany({
        where: { status: 'relevant' },
        include: { feed: true },
        orderBy: [{ topScore: 'desc' }, { id: 'asc' }],
        take: PAGE,
      });
      if (items.length === 0) break;
      const brands = await this.brands.all();
      const leads = items
        .filter(({ topScore }) => (topScore ?? 0) > UPDATE_ABOVE)
        .map(({ title, link, feed }) => ({ title, link, isPrivate: feed.origin === 'mail' }));
      await this.db.transact(async (tx) => {
        await this.place(tx, items, brands, day);
        await this.reportBrandsWithoutGroup(tx, items, brands);
        await this.leads.consider(tx, leads);
      });
    }
    const waiting = await this.db.headsUp.groupBy({ by: ['chatId'], where: { form: 'held' } });
    for (const { chatId } of waiting) await this.db.transact((tx) => this.digest(tx, chatId, day));
  }

  private async place(tx: Tx, items: (FeedItem & { feed: Feed })[], brands: Brand[], day: string): Promise<void> {
    const today = await tx.headsUp.groupBy({ by: ['chatId'], where: { form: 'post', day }, _count: true });
    const posted = new Map(today.map(({ chatId, _count }) => [chatId, _count]));
    const data: HeadsUp[] = [];
    for (const item of items) {
      for (const audience of audiencesOf(item, brands)) {
        const count = posted.get(audience.chatId) ?? 0;
        let form: HeadsUpForm = count < this.feedSettings.dailyCap ? 'post' : 'held';
        if (item.feed.origin === 'mail') form = 'approval';
        if (form === 'post') posted.set(audience.chatId, count + 1);
        if (form !== 'held') await this.post(tx, item, audience, form === 'approval');
        data.push({ ...audience, itemId: item.id, form, day });
      }
    }
    await tx.headsUp.createMany({ data, skipDuplicates: true });
    await tx.feedItem.updateMany({ where: { id: { in: items.map(({ id }) => id) } }, data: { status: 'announced' } });
  }

  /**
   * Tells the owner about brands with no group for news. A bot that was only admitted with /allow would silently post
   * none.
   */
  private async reportBrandsWithoutGroup(tx: Tx, items: FeedItem[], brands: Brand[]): Promise<void> {
    for (const brand of brands.filter(({ wantsPosts, home }) => wantsPosts && !home)) {
      if (!items.some((item) => scoreOf(item, brand) > HEADS_UP_ABOVE)) continue;
      const text = `The feeds have news for ${brand.bot.name}, which has no group for its posts. Send it /announce in one. Until then its news is only in the portal.`;
      await this.posts.alert(tx, `feeds-home:${brand.bot.name}`, { text });
    }
  }

  /** Only the summary is the model's. Code chooses the group, and adds the title and the link. */
  private async post(tx: Tx, item: FeedItem, audience: Audience, needsApproval: boolean): Promise<void> {
    await this.posts.submit(tx, {
      ...audience,
      key: headsUpKey(item.id, audience.chatId),
      content: {
        header: `[HEADS UP] ${withoutAddresses(item.title)}`,
        text: item.summary ?? '',
        footer: item.link ?? undefined,
        source: 'outside',
      },
      generation: summaryGeneration(item),
      unprompted: true,
      approval: needsApproval ? {} : undefined,
    });
  }

  /** A group gets one digest a day. What comes after it waits for the next day's. */
  private async digest(tx: Tx, chatId: number, day: string): Promise<void> {
    if (await tx.headsUp.findFirst({ where: { chatId, form: 'digest', day } })) return;
    const where = { chatId, form: 'held' } as const;
    const held = await tx.headsUp.findMany({
      where,
      select: { bot: true, topic: true, item: { select: { title: true, link: true } } },
      orderBy: [{ item: { topScore: 'desc' } }, { itemId: 'asc' }],
    });
    const [best] = held;
    if (!best) return;

    let room = DIGEST_LIMIT;
    const lines = held
      .map(({ item }) => `${withoutAddresses(item.title)} ${item.link ?? ''}`.trim())
      .filter((line) => (room -= line.length + '• \n'.length) >= 0);
    const content: Content = {
      source: 'code',
      slots: slotsFrom('outside', ...lines),
      header: `[DIGEST] ${held.length} more from the feeds`,
      text: lines.map((line) => `• ${line}`).join('\n'),
      footer: lines.length < held.length ? `…and ${held.length - lines.length} more, in the portal.` : undefined,
    };
    const { bot, topic } = best;
    await this.posts.submit(tx, { bot, chatId, topic, content, key: digestKey(chatId, day), unprompted: true });
    await tx.headsUp.updateMany({ where, data: { form: 'digest', day } });
  }
}

const scoreOf = ({ scores }: FeedItem, { bot }: Brand) => Scores.parse(scores)[bot.name] ?? 0;

/** The groups that get the item. If brands share a group, the brand with the highest score posts it. */
function audiencesOf(item: FeedItem, brands: Brand[]): Audience[] {
  const byChat = new Map<number, Audience>();
  for (const brand of brands.toSorted((a, b) => scoreOf(item, a) - scoreOf(item, b))) {
    const { home, bot } = brand;
    if (home && scoreOf(item, brand) > HEADS_UP_ABOVE) byChat.set(home.chatId, { ...home, bot: bot.name });
  }
  return [...byChat.values()];
}

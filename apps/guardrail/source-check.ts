import { Injectable } from '@nestjs/common';
import { Bots, Personas, type BotContext, BotContexts } from '#bots';
import { Db } from '#db';
import { Outage, Refusal } from '#errors';
import { Content, type Draft, sentPostsAmong, unlinked } from '#posts';
import { type Faults, Fitness, type Piece } from './fitness.js';
import { untrustedPieces, withoutFile, withoutSlots, withQuotationsUnlinked } from './pieces.js';

export interface Checked {
  /** What may be shown. Absent if the post cannot go out. */
  content?: Content;
  /** Why something was held back. */
  reason?: string;
}

/** Gives each part of a group post the checks that its source calls for. Posts to a private chat are not judged. */
@Injectable()
export class SourceCheck {
  constructor(
    private readonly db: Db,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly personas: Personas,
    private readonly fitness: Fitness,
  ) {}

  async check(draft: Draft, signal: AbortSignal): Promise<Checked> {
    const { post, generation, approval } = draft;
    const { essential, slots, file } = untrustedPieces(draft);
    const pieces = [...essential, ...slots, ...(file ? [file] : [])];
    const hasLinks = post.content.quotations?.some((text) => unlinked(text) !== text);
    if (approval === 'given' || (pieces.length === 0 && !hasLinks)) return { content: unmarked(post.content) };

    const context = await this.botContexts.of({
      bot: this.bots.get(post.bot),
      chatId: post.chatId,
      userId: post.answers,
    });
    if (context.chat.kind !== 'group') return { content: unmarked(post.content) };

    const fresh = post.edit ? await this.notYetShown(post.id, pieces) : pieces;
    const faults = await this.judge(fresh, draft, context, signal).catch((error: unknown): Faults => {
      // If the judge is unavailable, a template that somebody is waiting for is sent without its slots.
      const goesWithout = essential.length === 0 && !generation && !post.unprompted && !signal.aborted;
      if (!goesWithout || !(error instanceof Refusal || error instanceof Outage)) throw error;
      return new Map(fresh.map((piece) => [piece, `it could not be judged: ${error.message}`]));
    });
    if (file && fresh.includes(file) && post.content.attachment?.kind === 'photo')
      faults.set(file, 'a picture from that source cannot be judged');

    const reason = [...new Set(faults.values())].join('; ') || undefined;
    if (essential.some((piece) => faults.has(piece))) return { reason };
    const failed = slots.filter((slot) => faults.has(slot));
    const content = withQuotationsUnlinked(withoutSlots(post.content, failed));
    return { content: unmarked(file && faults.has(file) ? withoutFile(content) : content), reason };
  }

  private async judge(pieces: Piece[], draft: Draft, context: BotContext, signal: AbortSignal): Promise<Faults> {
    const { post, generation } = draft;
    const { bot, roles, personaVersion } = context;
    const pool = generation?.pool ?? (post.answers === undefined ? 'work' : 'chat');
    const memberId = pool === 'work' || roles.has('owner') ? undefined : post.answers;
    const persona = await this.personas.text(bot.name, personaVersion);
    return this.fitness.faultsIn(pieces, persona, {
      bot,
      purpose: 'tone',
      turnId: post.turnId,
      pool,
      memberId,
      signal,
    });
  }

  /** An edit needs no second verdict on what the chat already shows. */
  private async notYetShown(id: string, pieces: Piece[]): Promise<Piece[]> {
    const [post] = await sentPostsAmong(this.db, [id]);
    if (!post) return pieces;
    const { header, text, footer, mention, buttons = [] } = post.content;
    const shown = [header, text, footer, mention?.label, ...buttons.flat().map(({ label }) => label)].join('\n');
    return pieces.filter((piece) => !piece.isFile && !piece.text.split('\n').every((line) => shown.includes(line)));
  }
}

/** `slots` and `quotations` hold copies of the words that they mark, and withheld words must not be stored. */
function unmarked({ slots: _slots, quotations: _quotations, ...content }: Content): Content {
  return content;
}

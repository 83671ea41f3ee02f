import { Injectable } from '@nestjs/common';
import { BotContexts, Bots } from '#bots';
import type { Outcome } from '#bus';
import { Settings } from '#config';
import { Db } from '#db';
import { Refusal } from '#errors';
import { type Draft, type Outgoing, Posts } from '#posts';
import { redactSecrets } from '#secrets';
import { Replies } from '#skill';
import { Clock } from '#time';
import { type Findings, replace, silence } from './outcomes.js';

const NOT_POSTED =
  "I wrote an answer, but it did not pass my checks, so I haven't posted it. Try asking in other words.";

/** Tells the asker or the owner about a draft that is not posted, or only in part. */
@Injectable()
export class Failures {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly bots: Bots,
    private readonly botContexts: BotContexts,
    private readonly replies: Replies,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  /** The draft failed a check. The asker gets a notice instead. If nobody asked, the owner is alerted. */
  async turnDown(draft: Draft, findings: Findings): Promise<Outcome> {
    const { post } = draft;
    if (post.turnId && !post.edit) return replace(post, NOT_POSTED, { ...findings, verdict: 'silenced' }, 'silenced');
    await this.reportLoss(draft, `did not pass the checks: ${findings.reason}`);
    return silence(post, findings);
  }

  /** The draft could not be judged, so it stays unsent. */
  async explain(draft: Draft, refusal: Refusal, findings: Findings): Promise<Outcome> {
    const { post } = draft;
    const { turnId, answers = '' } = post;
    if (!turnId) {
      await this.reportLoss(draft, `could not be checked: ${refusal.message}`);
      return silence(post, findings);
    }
    const { outcome, notice } = await this.replies.noticeOf({ ...post, turnId, from: { id: answers } }, refusal);
    return notice
      ? replace(post, notice, { ...findings, verdict: 'not judged' }, outcome)
      : silence(post, findings, outcome);
  }

  /** A lost card is reported each time. Other posts can fail in dozens, so each bot raises one alert a day for them. */
  async reportLoss({ post, approval }: Draft, why: string): Promise<void> {
    const { chat } = await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId });
    // An alert that itself fails raises no other.
    if (post.anyBot || chat.sandbox) return;
    const cause = redactSecrets(why).replace(/\.$/, '');
    const [key, text] = approval
      ? [`no-card:${post.id}`, `A draft by ${post.bot} ${cause}. No card will come for it.`]
      : [
          `not-posted:${post.bot}:${this.clock.today(this.settings.zone)}`,
          `${post.edit ? 'An edit' : 'A post'} by ${post.bot} ${cause}. The portal lists it under Posts, with any others of today.`,
        ];
    await this.posts.alert(this.db, key, { text });
  }

  async reportWithheld(post: Outgoing, reason: string): Promise<string> {
    const { chat } = await this.botContexts.of({ bot: this.bots.get(post.bot), chatId: post.chatId });
    const text = `Part of a post by ${post.bot} in ${chat.title || 'a group'} was withheld, because ${redactSecrets(reason)}`;
    if (!chat.sandbox)
      await this.posts.alert(this.db, `withheld:${post.bot}:${this.clock.today(this.settings.zone)}`, { text });
    return `part withheld: ${reason}`;
  }
}

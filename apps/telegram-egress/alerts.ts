import { Injectable } from '@nestjs/common';
import { Settings } from '#config';
import { type Chat, Db } from '#db';
import { type Content, type Outgoing, Posts } from '#posts';
import { clip } from '#text';
import { Clock } from '#time';

const QUOTED_CHARACTERS = 200;
const WHERE_TO_LOOK = 'It is under Activity, Posts, in the portal.';

const nameOf = ({ title, kind }: Chat) => (kind === 'dm' ? 'a private chat' : title || 'its group');

/** What the owner is told when a post does not arrive as promised. */
@Injectable()
export class DeliveryAlerts {
  constructor(
    private readonly db: Db,
    private readonly settings: Settings,
    private readonly posts: Posts,
    private readonly clock: Clock,
  ) {}

  unknown(post: Outgoing, chat: Chat, workId: number): Promise<void> {
    const text = `I can't tell whether a post by ${post.bot} arrived in ${chat.title || 'a chat'}, so I did not send it again. If it is missing there, resend it.`;
    const buttons = [[{ label: 'Resend', operation: 'posts.resend', input: { id: post.id } }]];
    return this.posts.alert(this.db, `unknown:${workId}`, { text, buttons });
  }

  /** Each promised post gets an alert. Replies to members share one a day for each group. */
  async lost(post: Outgoing, chat: Chat, reason: string): Promise<void> {
    if (post.anyBot || chat.sandbox) return;
    if (post.answers !== undefined) {
      const text = `${post.bot} could not reply in ${nameOf(chat)}: ${reason}`;
      if (chat.kind === 'group') await this.daily(`replies:${post.bot}:${chat.id}`, text);
      return;
    }
    // The reader may be a deputy, so nothing private is quoted.
    const isOpen = post.unprompted && chat.kind === 'group' && !chat.team;
    await this.posts.alert(this.db, `lost:${post.id}`, {
      text: `A post by ${post.bot} did not go out in ${nameOf(chat)}: ${reason}\n${WHERE_TO_LOOK}`,
      footer: isOpen ? `“${clip(post.content.text, QUOTED_CHARACTERS)}”` : undefined,
    });
  }

  shutOut({ bot }: Outgoing, chat: Chat, reason: string): Promise<void> {
    const text = `${bot} cannot post in ${nameOf(chat)}: ${reason}\nAdd it again, or let it send messages there. Its scheduled posts wait for as long as they are still in time.`;
    return this.daily(`shut-out:${bot}:${chat.id}`, text);
  }

  topicGone({ bot, topic }: Outgoing, chat: Chat): Promise<void> {
    const text = `A topic that ${bot} posts to in ${nameOf(chat)} is closed or deleted, so I am trying General instead. Send /announce in another topic to move its own posts there.`;
    return this.daily(`topic:${bot}:${chat.id}:${topic}`, text);
  }

  async editRefused(post: Outgoing, before: Content, chat: Chat, reason: string, workId: number): Promise<void> {
    // People delete the cards in their own chats, and a stale card's buttons decide nothing.
    if (chat.kind === 'dm' && before.onReply) return;
    const text = `I could not correct or retract a post by ${post.bot} in ${nameOf(chat)}, so it may still show its old text: ${reason}\nDelete it there by hand, or try again. ${WHERE_TO_LOOK}`;
    await this.posts.alert(this.db, `edit:${workId}`, { text });
  }

  private daily(key: string, text: string): Promise<void> {
    return this.posts.alert(this.db, `${key}:${this.clock.today(this.settings.zone)}`, { text });
  }
}

import { defineWrite, type Write } from '#bus';
import type { PostStatus } from '#db';
import { redactSecrets } from '#secrets';
import type { Content, Outgoing } from './messages.js';

interface PostChange {
  status?: PostStatus;
  reason?: string;
  content?: Content;
  messageIds?: string[];
  bot?: string;
  chatId?: number;
}

const insert = defineWrite<Outgoing & { key?: string }>({
  name: 'new_post',
  columns: 'id uuid, key text, bot text, "chatId" int, topic int, "turnId" uuid, content jsonb',
  statement: `INSERT INTO "Post" (id, key, bot, "chatId", topic, "turnId", content) SELECT * FROM new_post ON CONFLICT DO NOTHING`,
});

const update = defineWrite<PostChange & { id: string }>({
  name: 'post_change',
  columns: 'id uuid, status "PostStatus", reason text, content jsonb, "messageIds" text[], bot text, "chatId" int',
  statement: `
    UPDATE "Post" p SET status = coalesce(c.status, p.status), reason = c.reason, content = coalesce(c.content, p.content),
      "messageIds" = coalesce(c."messageIds", p."messageIds"), bot = coalesce(c.bot, p.bot), "chatId" = coalesce(c."chatId", p."chatId")
    FROM post_change c WHERE p.id = c.id AND p.id = ANY (ARRAY(SELECT id FROM post_change))`,
});

/** The row is kept even if the guardrail refuses the post, so secrets are removed from it first. */
export function insertPost(post: Outgoing, key?: string): Write {
  const { text, header, footer } = post.content;
  const safe = {
    text: redactSecrets(text),
    header: header && redactSecrets(header),
    footer: footer && redactSecrets(footer),
  };
  const { attachment: _file, slots: _slots, quotations: _quotations, ...content } = post.content;
  return insert({ ...post, key, content: { ...content, ...safe } });
}

export function updatePost(id: string, change: PostChange): Write {
  return update({ ...change, id });
}

/** The reason on a post that went out, but still shows what an edit should have replaced. */
export const editFailure = (reason = 'No reason was given.'): string => `An edit did not apply: ${reason}`;

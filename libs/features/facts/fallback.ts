import type { BotContext } from '#bots';
import { type Content, mentionOf } from '#posts';
import type { Doubt } from './check.js';

/** The escalation topic for each kind of value. Other kinds go to the owner. */
const TOPICS: Partial<Record<string, string>> = { money: 'money', wallet: 'money', street: 'venue' };

/** What a bot says in place of a reply whose facts failed twice. */
export function fallbackReply({ unsupported }: Doubt, { bot, chat, roles, ownerId }: BotContext): Content {
  const topics = unsupported.map(({ kind }) => TOPICS[kind]);
  const rule = bot.triggers.escalation.find(({ topic }) => topics.includes(topic)) ?? { topic: '', contact: 'owner' };
  const unsure = "I don't know that for sure, and I won't guess.";
  if (rule.contact === 'owner' && roles.has('owner'))
    return { source: 'code', text: `${unsure} It is not in my records, which you can change as the owner.` };

  const who =
    rule.contact === 'owner' ? 'the owner' : rule.contact.startsWith('@') ? rule.contact : `the ${rule.topic} contact`;
  return {
    source: 'code',
    text: `${unsure} Please ask ${who}.`,
    mention: chat.kind === 'group' ? mentionOf(rule, ownerId) : undefined,
  };
}

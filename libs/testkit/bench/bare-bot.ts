// The baseline that the fleet is measured against: one model call for each message, with no storage and no guards.
import Anthropic from '@anthropic-ai/sdk';
import { Bot } from 'grammy';

const model = new Anthropic();
const bot = new Bot(process.env['TELEGRAM_BOT_TOKEN'] ?? '', { client: { apiRoot: process.env['TELEGRAM_API_ROOT'] } });

bot.on('message:text', (context) => {
  // Not awaited, so that messages are handled concurrently.
  void model.messages
    .create({
      model: 'claude-sonnet-5-6',
      max_tokens: 1024,
      messages: [{ role: 'user', content: context.message.text }],
    })
    .then(({ content: [block] }) => context.reply(block?.type === 'text' ? block.text : ''));
});
await bot.start();

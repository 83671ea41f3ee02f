import { botsAddressedIn } from '#conversations';
import { Refusal } from '#errors';
import { type Caller, chatOf } from '#skill';

/** A command that names no bot applies to all of our bots in the group, although only one of them answers it. */
export async function addressedBots(caller: Caller): Promise<string[]> {
  const { bot, chatId, update } = chatOf(caller);
  if (!update.command?.fingerprint) return [bot.name];
  return botsAddressedIn(caller.db, chatId);
}

export async function oneAddressedBot(caller: Caller): Promise<string> {
  const [bot = '', another] = await addressedBots(caller);
  if (!another) return bot;
  throw new Refusal(
    `Several bots are here, so say which: /${chatOf(caller).update.command?.name}@its_username.`,
    'conflict',
  );
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { GRANTED_ROLES, People } from '#bots';
import type { Update } from '#conversations';
import { Refusal } from '#errors';
import { type Caller, defineOperation, type Operation, userOf } from '#skill';
import { addressedBots } from './addressed-bots.js';
import { Help } from './help.js';

const RoleChange = z.object({
  role: z.enum(GRANTED_ROLES, `choose ${GRANTED_ROLES.join(', ')}`),
  userId: z.string(),
  name: z.string(),
});

function parseRoleChange(args: string, { repliedTo }: Update) {
  if (!repliedTo || repliedTo.isBot || !repliedTo.from.id)
    throw new Refusal("Send it as a reply to that person's own message.");
  return { role: args.toLowerCase().replace(/s$/, ''), userId: repliedTo.from.id, name: repliedTo.from.name };
}

/** Stewards and operators serve the whole fleet. Other roles apply only to the bots that the command addressed. */
async function grantOf({ role, userId }: z.infer<typeof RoleChange>, caller: Caller) {
  const bots = role === 'steward' || role === 'operator' ? [] : await addressedBots(caller);
  const title = `${/^[eo]/.test(role) ? 'an' : 'a'} ${role}${bots.length > 0 ? ` of ${bots.join(', ')}` : ''}`;
  return { grant: { role, userId, bots }, title };
}

@Injectable()
export class Roles {
  constructor(
    private readonly help: Help,
    private readonly people: People,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'access.claim',
      description: 'Become the owner, with the code from the terminal',
      input: z.object({ code: z.string() }),
      access: { personal: true, anywhere: true },
      writes: true,
      // Telegram sends "/start <code>" when the link from the terminal is opened.
      command: { name: 'claim', aliases: ['start'], hidden: true, parse: (code) => ({ code: code.toUpperCase() }) },
      run: async ({ code }, caller) => {
        if (!code) return this.help.text(caller);
        if (!(await this.people.claim(caller.db, userOf(caller), code)))
          throw new Refusal('That code is wrong, or has been used.');
        return 'You own this fleet now. Add a bot to a group and send /allow there. /help lists the rest.';
      },
    }),
    defineOperation({
      name: 'access.grant',
      description: 'Give a role to the person you reply to',
      input: RoleChange,
      access: { role: 'owner' },
      writes: true,
      command: { name: 'grant', usage: `<${GRANTED_ROLES.join('|')}>`, parse: parseRoleChange, control: true },
      run: async (change, caller) => {
        const { grant, title } = await grantOf(change, caller);
        await this.people.grant(caller.db, grant, change.name);
        return `${change.name} is now ${title}.`;
      },
    }),
    defineOperation({
      name: 'access.ungrant',
      description: 'Take a role from the person you reply to',
      input: RoleChange,
      access: { role: 'owner' },
      writes: true,
      command: { name: 'ungrant', usage: '<role>', parse: parseRoleChange, control: true },
      run: async (change, caller) => {
        const { grant, title } = await grantOf(change, caller);
        if (await this.people.revoke(caller.db, grant)) return `${change.name} is no longer ${title}.`;
        return `${change.name} was not made ${title} by /grant. A role from a .env file is removed in that file.`;
      },
    }),
  ];
}

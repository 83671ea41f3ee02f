import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { GRANTED_ROLES } from '#bots';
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

/** Stewards and operators serve the whole fleet. The other roles are with the bots that were addressed. */
async function grantsOf({ role, userId }: z.infer<typeof RoleChange>, caller: Caller) {
  const bots = role === 'steward' || role === 'operator' ? [] : await addressedBots(caller);
  const title = `${/^[eo]/.test(role) ? 'an' : 'a'} ${role}${bots.length > 0 ? ` of ${bots.join(', ')}` : ''}`;
  return { grants: (bots.length > 0 ? bots : ['']).map((bot) => ({ role, userId, bot })), title };
}

@Injectable()
export class Roles {
  constructor(private readonly help: Help) {}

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
        const data = { ownerId: userOf(caller), claimCode: null };
        const { count } = await caller.db.fleet.updateMany({ where: { ownerId: null, claimCode: code }, data });
        if (count === 0) throw new Refusal('That code is wrong, or has been used.');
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
        const { grants, title } = await grantsOf(change, caller);
        await caller.db.grant.createMany({
          data: grants.map((grant) => ({ ...grant, name: change.name })),
          skipDuplicates: true,
        });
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
        const { grants, title } = await grantsOf(change, caller);
        const { count } = await caller.db.grant.deleteMany({ where: { OR: grants } });
        if (count > 0) return `${change.name} is no longer ${title}.`;
        return `${change.name} was not made ${title} by /grant. A role from a .env file is removed in that file.`;
      },
    }),
  ];
}

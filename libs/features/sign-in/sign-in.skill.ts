import { Module } from '@nestjs/common';
import { z } from 'zod';
import type { Lifecycle } from '#db';
import { defineOperation, type Operation, type Skill } from '#skill';
import { PortalKeys } from './portal-keys.js';

const LOCAL_ONLY = '\n\nIt opens only on the machine that runs the fleet. For your phone, set PORTAL_URL.';

@Module({ providers: [PortalKeys], exports: [PortalKeys] })
export class SignInSkill implements Skill {
  readonly name = 'sign-in';
  readonly host = 'responder';
  readonly everyBot = true;

  readonly lifecycle: Lifecycle = {
    selfFilled: { PortalKey: 'false' },
    /** A restore must not revive sessions that were ended, or links that were used, after the backup was made. */
    async afterRestore(tx, { knowsHistory }) {
      if (knowsHistory)
        await tx.$executeRaw`DELETE FROM "PortalKey" WHERE digest NOT IN (SELECT digest FROM fleet_replaced."PortalKey")`;
    },
  };

  constructor(private readonly keys: PortalKeys) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'portal.link',
      description: 'Get a link that signs you in to the portal; "signout" ends every session',
      input: z.object({ signOut: z.boolean() }),
      access: { role: 'owner', chat: 'dm' },
      writes: true,
      command: {
        name: 'portal',
        usage: '[signout]',
        parse: (args) => ({ signOut: /^sign ?out$/i.test(args) }),
        control: true,
      },
      run: async ({ signOut }, { db }) => {
        if (signOut) {
          await db.portalKey.deleteMany();
          return 'Every portal session and link has ended.';
        }
        const link = await this.keys.link('single_use_link', db);
        return `This signs you in once, within 10 minutes:\n${link}${this.keys.isLocal ? LOCAL_ONLY : ''}`;
      },
    }),
  ];
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineOperation, type Operation, type Skill } from '#skill';
import { PortalKeys } from './portal-keys.js';

@Injectable()
export class SignInSkill implements Skill {
  readonly name = 'sign-in';
  readonly host = 'responder';
  readonly everyBot = true;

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
        if (!signOut)
          return `This signs you in once, within 10 minutes:\n${await this.keys.link('single_use_link', db)}`;
        await db.portalKey.deleteMany();
        return 'Every portal session and link has ended.';
      },
    }),
  ];
}

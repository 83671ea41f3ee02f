import { Module } from '@nestjs/common';
import type { Operation, Skill } from '#skill';
import { BotControls } from './bot-controls.js';
import { Groups } from './groups.js';
import { Help } from './help.js';
import { Roles } from './roles.js';

/** Setting the fleet up from a chat: who owns it, where it works, who may do what. */
@Module({ providers: [BotControls, Groups, Help, Roles] })
export class AccessSkill implements Skill {
  readonly name = 'access';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly operations: Operation[];

  constructor(help: Help, roles: Roles, groups: Groups, controls: BotControls) {
    this.operations = [help, roles, groups, controls].flatMap(({ operations }) => operations);
  }
}

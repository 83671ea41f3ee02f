import { Injectable } from '@nestjs/common';
import { Refusal } from '#errors';
import type { Channel } from './channel.js';
import type { ChatRef } from './incoming.js';

/** The catalog's channels. */
@Injectable()
export class Channels {
  all: Channel[] = [];

  register(channels: Channel[]): void {
    this.all = channels;
  }

  find(name: string): Channel | undefined {
    return this.all.find((channel) => channel.name === name);
  }

  /** The channel that a chat is on. */
  of(chat: Pick<ChatRef, 'channel'>): Channel {
    const channel = this.find(chat.channel);
    if (!channel) throw new Error(`The catalog has no channel named ${chat.channel}.`);
    return channel;
  }

  /** The chat that a person's id, a group's id in a setting, or `<channel>:<id>` names. */
  chatFor(reference: string): ChatRef {
    const chat = this.all.map((channel) => channel.chatFor(reference)).find(Boolean);
    if (!chat) throw new Refusal(`No channel has a chat named ${reference}.`, 'not_found');
    return chat;
  }

  isDmOf(chat: Pick<ChatRef, 'channel' | 'externalId'>, personId: string | null | undefined): boolean {
    return Boolean(personId && this.find(chat.channel)?.chatFor(personId)?.externalId === chat.externalId);
  }
}

import type { Type } from '@nestjs/common';
import type { RedisLink } from '#bus';
import type { BotConfig, Finding, Settings } from '#config';
import type { Db } from '#db';
import type { Channel } from './channel.js';

/** A secret that `fleet init` asks for, checks, and saves under `key` in the file at `path`. */
export interface SecretQuestion {
  label: string;
  path: string;
  key: string;
  /** Finds the secret in what was pasted, which may have quotes or words around it. */
  shape: RegExp;
  /** What to say when `shape` finds nothing. */
  misshapen: Finding;
  check(secret: string): Promise<Finding[]>;
}

export interface FleetToCheck {
  settings: Settings;
  /** In the order in which they try to reach the owner. */
  bots: BotConfig[];
  /** Null if nobody has claimed the fleet, and undefined if that is not known. */
  ownerId?: string | null;
  /** Undefined when they do not answer. */
  servers?: { db: Db; redis: RedisLink };
}

/** A channel's part in `fleet init` and `fleet doctor`. Both must work when no server does. */
export interface ChannelSetup {
  /** Tells the owner where to get what `fleet init` will ask for. */
  hint: string;
  questions(settings: Settings): SecretQuestion[];
  diagnose(fleet: FleetToCheck): Promise<Finding[]>;
}

/** What the catalog lists: a Nest module that is also the channel. */
export type ChannelClass = Type<Channel> & { loadSetup?(): Promise<ChannelSetup> };

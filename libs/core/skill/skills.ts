import { Injectable, type Type } from '@nestjs/common';
import { Approvals } from '#approvals';
import { Bots } from '#bots';
import { Jobs } from '#bus';
import type { BotConfig, Service } from '#config';
import type { Update } from '#conversations';
import type { Lifecycle } from '#db';
import { ConfigError } from '#errors';
import type { Command, Operation } from './operation.js';
import type { Skill, Transfer } from './skill.js';

export interface Hosted {
  skill: Skill;
  operation: Operation;
}

type CommandMatch = Hosted & { args: string };

const namesOf = (command: Command) => [command.name, ...(command.aliases ?? [])];

/** Every skill's declarations. Routing, /help, the menu, tools and routes are all read from here. */
@Injectable()
export class Skills {
  private readonly skills: Skill[] = [];
  private readonly byName = new Map<string, Hosted>();

  constructor(
    private readonly bots: Bots,
    private readonly jobs: Jobs,
    private readonly approvals: Approvals,
  ) {}

  register(skills: Skill[]): void {
    for (const skill of skills) {
      this.skills.push(skill);
      for (const operation of skill.operations) {
        if (this.byName.has(operation.name)) throw new Error(`Operation ${operation.name} is declared twice.`);
        this.byName.set(operation.name, { skill, operation });
      }
      this.jobs.register(...(skill.jobs ?? []));
      for (const kind of skill.approvalKinds ?? []) this.approvals.register(kind);
    }
    for (const bot of this.bots.all) {
      try {
        this.check(bot);
      } catch (error) {
        if (!(error instanceof ConfigError)) throw error;
        this.bots.disable(bot.name, error.message);
      }
    }
  }

  async prepare(): Promise<void> {
    await Promise.all(this.skills.flatMap((skill) => skill.prepare?.() ?? []));
  }

  get catalog(): readonly Skill[] {
    return this.skills;
  }

  get all(): Hosted[] {
    return [...this.byName.values()];
  }

  get lifecycles(): Lifecycle[] {
    return this.skills.flatMap((skill) => skill.lifecycle ?? []);
  }

  get transfers(): Transfer[] {
    return this.skills.flatMap((skill) => skill.transfers ?? []);
  }

  workersOf(service: Service): Promise<Type[]> {
    return Promise.all(this.skills.filter(({ host }) => host === service).flatMap((skill) => skill.workers?.() ?? []));
  }

  find(name: string): Hosted | undefined {
    return this.byName.get(name);
  }

  /** The bot's own skills come first, so that their commands win a shared name. */
  of(bot: BotConfig): Skill[] {
    const own = this.skills.filter(({ name }) => bot.triggers.skills.includes(name));
    return [...own, ...this.skills.filter((skill) => skill.everyBot && !own.includes(skill))];
  }

  operationsOf(bot: BotConfig): Hosted[] {
    return this.of(bot).flatMap((skill) => skill.operations.map((operation) => ({ skill, operation })));
  }

  /** The bot's commands that begin with this word. */
  family(bot: BotConfig, word: string): Hosted[] {
    const begins = (name: string) => name.split(' ')[0] === word;
    return this.operationsOf(bot).filter(({ operation: { command } }) => command && namesOf(command).some(begins));
  }

  /** The command that a message asks for, by its slash name or by a phrase. */
  match(bot: BotConfig, update: Update): CommandMatch | undefined {
    const { command, text } = update;
    if (!command) {
      for (const hosted of this.operationsOf(bot)) {
        const args = hosted.operation.command?.phrase?.(text, update);
        if (args !== undefined) return { ...hosted, args };
      }
      return undefined;
    }
    const family = this.family(bot, command.name);
    const named = (name: string) =>
      family.find(({ operation }) => operation.command && namesOf(operation.command).includes(name));
    const [head = '', word = ''] = /^(\S*)\s*/.exec(text) ?? [];
    const subcommand = named(`${command.name} ${word.toLowerCase()}`);
    if (subcommand) return { ...subcommand, args: text.slice(head.length) };
    const plain = named(command.name);
    return plain && { ...plain, args: text };
  }

  private check(bot: BotConfig): void {
    const names = this.skills.map(({ name }) => name);
    for (const [key, listed] of [
      ['skills', bot.triggers.skills],
      ['options', Object.keys(bot.triggers.options)],
    ] as const) {
      const unknown = listed.find((name) => !names.includes(name));
      if (unknown)
        throw new ConfigError(
          `${bot.triggersPath}: ${key}: there is no skill called ${unknown}. Choose from ${names.join(', ')}.`,
        );
    }
    for (const { name, options } of this.of(bot)) if (options) bot.options(name, options);
  }
}

export function usageOf({ command }: Operation): string {
  return `/${command?.name} ${command?.usage ?? ''}`.trim();
}

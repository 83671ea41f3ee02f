import { Injectable } from '@nestjs/common';
import { Bots } from '#bots';
import { Settings } from '#config';
import { Db, type Tx } from '#db';
import { Refusal } from '#errors';
import { type Caller, chatOf, type Operation } from '#skill';
import type { Collection, Input, Values } from './collection.js';
import { type Interpreter, operationsOf } from './operations.js';
import { type ChangeListener, type RecordChange, Table } from './table.js';

interface Hooks<Of extends Values> {
  onChange?: ChangeListener<Of>;
  interpret?: Interpreter;
  /** What a new record's form starts with, where that depends on the moment. */
  defaults?: (bot: string, tx: Tx) => Promise<Input>;
}

/** Holds every declared collection, and gives access to each bot's table of it. */
@Injectable()
export class Records {
  private readonly collections: Collection[] = [];
  private readonly defaults = new Map<string, Hooks<Values>['defaults']>();
  private readonly listeners: ChangeListener[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly db: Db,
    private readonly bots: Bots,
  ) {}

  /** Call it from a skill's constructor. It returns the collection's commands and tools, for the skill to list. */
  declare<Of extends Values>(
    collection: Collection<Of>,
    { onChange, interpret, defaults }: Hooks<Of> = {},
  ): Operation[] {
    this.collections.push(collection);
    this.defaults.set(collection.name, defaults);
    if (onChange) {
      this.onChange(async (tx, changes) => {
        if (changes[0]?.collection.name === collection.name) await onChange(tx, changes as RecordChange<Of>[]);
      });
    }
    return operationsOf(collection, (caller) => this.in(caller, collection), interpret);
  }

  async defaultsOf({ bot, collection }: Table, tx: Tx = this.db): Promise<Input> {
    return (await this.defaults.get(collection.name)?.(bot, tx)) ?? {};
  }

  /** Adds a listener for changes to any collection. */
  onChange(listener: ChangeListener): void {
    this.listeners.push(listener);
  }

  table<Of extends Values>(collection: Collection<Of>, bot: string, tx: Tx = this.db): Table<Of> {
    const changed: ChangeListener = async (...change) => {
      for (const listener of this.listeners) await listener(...change);
    };
    const { db, collections } = this;
    return new Table(collection, bot, { db, tx, zone: this.settings.zone, changed, collections });
  }

  /** The table of the bot that the caller is talking to. */
  in<Of extends Values>(caller: Caller, collection: Collection<Of>): Table<Of> {
    return this.table(collection, chatOf(caller).bot.name, caller.db);
  }

  /** Every bot's tables, private ones included. */
  tables(tx: Tx = this.db): Table[] {
    return this.bots.all.flatMap((bot) =>
      this.collections
        .filter(({ skill }) => bot.triggers.skills.includes(skill))
        .map((collection) => this.table(collection, bot.name, tx)),
    );
  }

  /** Each table as `bot/collection`, and also as `collection` when only one bot has it. */
  tablesByName(): Map<string, Table> {
    const tables = this.tables();
    const entries = tables.flatMap((table) => {
      const { name } = table.collection;
      const isOnly = tables.every((other) => other === table || other.collection.name !== name);
      return [`${table.bot}/${name}`, ...(isOnly ? [name] : [])].map((known) => [known, table] as const);
    });
    return new Map(entries);
  }

  named(bot: string, collection: string, tx: Tx = this.db): Table {
    const tables = this.tables(tx);
    const found = tables.find((table) => table.bot === bot && table.collection.name === collection);
    if (found) return found;
    const names = tables.map((table) => `${table.bot}/${table.collection.name}`);
    throw new Refusal(`There are no such records. Choose from: ${names.join(', ')}.`, 'not_found');
  }

  /** Adds the shipped records to each table that has never had any. A shipped record that is removed stays removed. */
  async seed(): Promise<void> {
    const used = await this.db.recordTable.findMany({ where: { lastId: { gt: 0 } } });
    for (const fresh of this.tables()) {
      const { name, seeds } = fresh.collection;
      if (!seeds || used.some(({ bot, collection }) => bot === fresh.bot && collection === name)) continue;
      await fresh.locked(async (table, lastId) => {
        if (lastId > 0) return;
        for (const seed of seeds) await table.add(seed);
        await table.markSeeded();
      });
    }
  }
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '#config';
import type { Tx } from '#db';
import { lookUp, RecordId, Records, showChange, showList, type Shown, type Table } from '#records';
import { defineOperation, type Operation } from '#skill';

const MATCHES_PER_TABLE = 4;
const OWNER_DM = { role: 'owner', chat: 'dm' } as const;

const nameOf = ({ bot, collection }: Table) => `${bot}/${collection.name}`;

/** Every bot's records, the private ones too, for the owner alone. */
@Injectable()
export class AllRecords {
  constructor(private readonly records: Records) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'concierge.records',
      description: "Look up any bot's records; with nothing given, list the tables",
      input: z.object({
        table: z.string().max(100).default('').describe('such as zao-stock/budget; omit to search them all'),
        search: z.string().max(200).default('').describe('a word or two, or #id'),
      }),
      access: OWNER_DM,
      tool: true,
      command: { name: 'records', usage: '[table] [words]', parse: (args) => this.parse(args) },
      run: async ({ table, search }, { db }) => {
        if (table) return lookUp(this.named(table, db), { search });
        return search ? this.searchAll(search, db) : { text: this.index(), records: [] };
      },
      render: (result) => result,
    }),
    defineOperation({
      name: 'concierge.save',
      description: "Change one of any bot's records, or add one if no id is given",
      input: z.object({
        table: z.string().max(100),
        id: RecordId.optional(),
        fields: z
          .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
          .describe("dates in the owner's own words"),
      }),
      access: OWNER_DM,
      writes: true,
      tool: true,
      run: async ({ table: name, id, fields }, { db }) => {
        const table = this.named(name, db);
        return id
          ? showChange(table, 'Changed', await table.change(id, fields))
          : showChange(table, 'Added', await table.add(fields));
      },
      render: (result) => result,
    }),
  ];

  /** `bot/collection`, or the collection alone if only one bot has it. */
  named(typed: string, tx: Tx): Table {
    const [table, another] = this.called(typed, tx);
    if (table && !another) return table;
    const choices = table ? this.called(typed, tx) : this.records.tables(tx);
    throw new Refusal(`Which table? Choose from: ${choices.map(nameOf).join(', ')}.`, 'not_found');
  }

  private called(typed: string, tx?: Tx): Table[] {
    return this.records
      .tables(tx)
      .filter((table) => [nameOf(table), table.collection.name].includes(typed.toLowerCase()));
  }

  private parse(args: string) {
    const [first = '', ...rest] = args.split(/\s+/);
    return this.called(first).length > 0 ? { table: first, search: rest.join(' ') } : { search: args };
  }

  private index(): string {
    return this.records
      .tables()
      .map((table) => `${nameOf(table)}: ${Object.keys(table.collection.fields).join(', ')}`)
      .join('\n');
  }

  private async searchAll(search: string, tx: Tx): Promise<Shown> {
    const lists = await Promise.all(
      this.records.tables(tx).map(async (table) => {
        const found = await table.list({ search, limit: MATCHES_PER_TABLE });
        return found.total > 0 ? [showList(table, found, { heading: nameOf(table), empty: '' })] : [];
      }),
    );
    const text = lists.flat().map((list) => list.text);
    return {
      text: text.join('\n\n') || 'No record matches that.',
      records: lists.flat().flatMap((list) => list.records),
    };
  }
}

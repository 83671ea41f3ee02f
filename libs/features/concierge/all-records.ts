import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Preset } from '#config';
import type { Tx } from '#db';
import { Refusal } from '#errors';
import {
  joinLists,
  lookUp,
  previewSave,
  RecordId,
  Records,
  save,
  showList,
  type RecordsReply,
  type Table,
} from '#records';
import { defineOperation, type Operation } from '#skill';
import { CONCIERGE_PRESET } from './preset.js';

const MATCHES_PER_TABLE = 4;
const OWNER_DM = { role: 'owner', chat: 'dm' } as const;

const nameOf = ({ bot, collection }: Table) => `${bot}/${collection.name}`;

/** Every bot's records, the private ones too, for the owner alone. */
@Injectable()
export class AllRecords {
  readonly operations: Operation[];

  constructor(
    private readonly records: Records,
    preset: Preset,
  ) {
    this.operations = [this.lookUpOperation(preset.get(CONCIERGE_PRESET).exampleTable), this.saveOperation()];
  }

  private lookUpOperation(exampleTable: string): Operation {
    return defineOperation({
      name: 'concierge.records',
      description: "Look up any bot's records; with nothing given, list the tables",
      input: z.object({
        table: z.string().max(100).default('').describe(`such as ${exampleTable}; omit to search them all`),
        search: z.string().max(200).default('').describe('a word or two, or #id'),
      }),
      access: OWNER_DM,
      tool: true,
      command: { name: 'records', usage: '[table] [words]', parse: (args) => this.parse(args) },
      run: async ({ table, search }, { db }) => {
        const tables = this.records.tables(db).filter(({ bot }) => !table || bot === table.toLowerCase());
        if (table && tables.length === 0) return lookUp(this.named(table, db), { search });
        return search ? searchAll(tables, search) : { text: indexOf(tables), records: [] };
      },
      render: (result) => result,
    });
  }

  private saveOperation(): Operation {
    return defineOperation({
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
      preview: async ({ table: name, id, fields }, { db }) => {
        const table = this.named(name, db);
        const preview = await previewSave(table, fields, id);
        return {
          text: `For ${table.bot}: ${preview.text}`,
          input: { table: nameOf(table), id, fields: preview.fields },
        };
      },
      run: ({ table, id, fields }, { db }) => save(this.named(table, db), fields, id),
      render: (result) => result,
    });
  }

  /** `bot/collection`, or the collection alone if only one bot has it. */
  private named(typed: string, tx: Tx): Table {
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

  /** Reads "helper/tasks ice", "helper tasks ice", "budget ice", "helper ice" or "ice". */
  private parse(args: string) {
    const words = args.split(/\s+/);
    const [first = '', second = ''] = words;
    if (this.called(`${first}/${second}`).length > 0)
      return { table: `${first}/${second}`, search: words.slice(2).join(' ') };
    const isPlace =
      this.called(first).length > 0 || this.records.tables().some(({ bot }) => bot === first.toLowerCase());
    return isPlace ? { table: first, search: words.slice(1).join(' ') } : { search: args };
  }
}

function indexOf(tables: Table[]): string {
  return tables.map((table) => `${nameOf(table)}: ${Object.keys(table.collection.fields).join(', ')}`).join('\n');
}

async function searchAll(tables: Table[], search: string): Promise<RecordsReply> {
  const found = await Promise.all(
    tables.map(async (table) => {
      const matches = await table.list({ search, limit: MATCHES_PER_TABLE });
      return matches.total > 0 ? [showList(table, matches, { heading: nameOf(table), empty: '' })] : [];
    }),
  );
  return joinLists(found.flat(), 'No record matches that.');
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Lifecycle } from '#db';
import {
  defineOperation,
  type EvidenceQuery,
  type Operation,
  paged,
  PageQuery,
  type Skill,
  type Transfer,
} from '#skill';
import { columnsOf, type Row } from './collection.js';
import { COLUMN_KINDS } from './columns.js';
import { evidenceIn } from './evidence.js';
import { ChatImports } from './files/chat-imports.js';
import { FileRoutes } from './files/file-routes.js';
import { RecordId } from './operations.js';
import { Records } from './records.js';
import type { Table } from './table.js';

const Cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const Fields = z.record(z.string(), Cell);
const InTable = z.object({ bot: z.string(), collection: z.string() });
const AtRecord = InTable.extend({ id: z.coerce.number().pipe(RecordId) });
const Item = z.object({ id: z.int(), version: z.int(), line: z.string(), open: z.boolean(), fields: Fields });
const Described = InTable.extend({
  noun: z.string(),
  private: z.boolean(),
  zone: z.string(),
  fields: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(COLUMN_KINDS),
      required: z.boolean(),
      fallback: Cell,
      currency: z.string().optional(),
      choices: z.array(z.string()).readonly().optional(),
      refersTo: z.object({ collection: z.string(), by: z.enum(['id', 'name']) }).optional(),
    }),
  ),
});

function itemOf({ collection, zone }: Table, row: Row): z.infer<typeof Item> {
  const { id, version, ...fields } = row;
  return { id, version, line: collection.line(row, zone), open: collection.isOpen?.(row) ?? true, fields };
}

function describe({ bot, collection, zone }: Table): z.infer<typeof Described> {
  const fields = columnsOf(collection).map(([name, { kind, fallback, choices, refersTo, currency }]) => {
    return { name, kind, required: fallback === undefined, fallback: fallback ?? null, choices, refersTo, currency };
  });
  return {
    bot,
    collection: collection.name,
    noun: collection.noun,
    private: collection.private ?? false,
    zone,
    fields,
  };
}

/** Gives the owner every collection through the admin API, `fleet import` and `fleet export`, and editors /import. */
@Injectable()
export class RecordsSkill implements Skill {
  readonly name = 'records';
  readonly host = 'responder';
  readonly everyBot = true;
  readonly operations: Operation[];
  readonly lifecycle: Lifecycle = {
    selfFilled: { RecordTable: '"lastId" > seeded', RecordRow: 'version > 1' },
    expire: async (tx, cutoff) => {
      await tx.recordImport.deleteMany({ where: { at: { lt: cutoff } } });
    },
  };

  constructor(
    private readonly records: Records,
    private readonly files: FileRoutes,
    chat: ChatImports,
  ) {
    this.operations = [...this.routes, ...files.operations, ...chat.operations];
  }

  prepare(): Promise<void> {
    return this.records.seed();
  }

  evidence(query: EvidenceQuery): Promise<string[]> {
    return evidenceIn(this.records, query);
  }

  get transfers(): Transfer[] {
    return this.files.transfers;
  }

  private readonly routes: Operation[] = [
    defineOperation({
      name: 'records.tables',
      description: "List every bot's collections, with their fields",
      input: z.object({}),
      output: paged(Described),
      access: { role: 'owner' },
      admin: 'GET records',
      run: () => Promise.resolve({ items: this.records.tables().map(describe), next: null }),
    }),
    defineOperation({
      name: 'records.list',
      description: 'List or search the records of a collection, open ones first',
      input: InTable.extend({
        limit: PageQuery.shape.limit,
        cursor: z.coerce.number().int().min(0).max(1e9).default(0),
        q: z.string().max(200).optional(),
      }),
      output: paged(Item).extend({ total: z.int(), heading: z.string().optional(), defaults: Fields }),
      access: { role: 'owner' },
      admin: 'GET records/:bot/:collection',
      run: async ({ bot, collection, q, limit, cursor }) => {
        const table = this.records.named(bot, collection);
        const [heading, { rows, total }] = await Promise.all([
          table.collection.heading?.(table),
          table.list({ search: q, limit, offset: cursor }),
        ]);
        const next = cursor + limit < total ? String(cursor + limit) : null;
        return {
          items: rows.map((row) => itemOf(table, row)),
          next,
          total,
          heading,
          defaults: await this.records.defaultsOf(table),
        };
      },
    }),
    defineOperation({
      name: 'records.add',
      description: 'Add a record',
      input: InTable.extend({ fields: Fields }),
      output: Item,
      access: { role: 'owner' },
      writes: true,
      admin: 'POST records/:bot/:collection',
      run: async ({ bot, collection, fields }, { db }) => {
        const table = this.records.named(bot, collection, db);
        return itemOf(table, await table.add({ ...(await this.records.defaultsOf(table, db)), ...fields }));
      },
    }),
    defineOperation({
      name: 'records.change',
      description: 'Change the given fields of a record; with a version, only if that is still its version',
      input: AtRecord.extend({ fields: Fields, version: z.int().optional() }),
      output: Item,
      access: { role: 'owner' },
      writes: true,
      admin: 'PATCH records/:bot/:collection/:id',
      run: async ({ bot, collection, id, fields, version }, { db }) => {
        const table = this.records.named(bot, collection, db);
        return itemOf(table, await table.change(id, fields, version));
      },
    }),
    defineOperation({
      name: 'records.remove',
      description: 'Remove a record',
      input: AtRecord,
      output: Item,
      access: { role: 'owner' },
      writes: true,
      admin: 'DELETE records/:bot/:collection/:id',
      run: async ({ bot, collection, id }, { db }) => {
        const table = this.records.named(bot, collection, db);
        return itemOf(table, await table.remove(id));
      },
    }),
  ];
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { defineOperation, type Operation, paged, type Transfer } from '#skill';
import { Records } from '../records.js';
import { Imports } from './imports.js';
import { ImportChoices, ImportReport } from './report.js';

const FORMATS = ['csv', 'json'] as const;

const InTable = z.object({ bot: z.string(), collection: z.string() });

const exporter = async () => (await import('./export.js')).exportFile;

/** Import and export, for the admin API and the CLI. */
@Injectable()
export class FileRoutes {
  constructor(
    private readonly records: Records,
    private readonly imports: Imports,
  ) {}

  get transfers(): Transfer[] {
    return [...this.records.tablesByName()].map(([name, table]) => ({
      name,
      formats: [...FORMATS],
      import: async (file, caller) => (await this.imports.run(table, file, {}, caller.name)).summary,
      export: async (format) => (await exporter())(table, format),
    }));
  }

  readonly operations: Operation[] = [
    defineOperation({
      name: 'records.import',
      description:
        'Import a CSV, Excel or JSON file: all of it, or none. With `preview`, only report what would happen',
      input: InTable.extend({
        name: z.string().max(255),
        base64: z.base64(),
        preview: z.boolean().optional(),
        expect: z.string().max(100).optional(),
        ...ImportChoices.shape,
      }),
      output: ImportReport,
      access: { role: 'owner' },
      admin: 'POST records/:bot/:collection/import',
      bodyLimit: '14mb',
      run: ({ bot, collection, name, base64, ...request }, caller) => {
        const file = { name, bytes: Buffer.from(base64, 'base64') };
        return this.imports.run(this.records.named(bot, collection), file, request, caller.name);
      },
    }),
    defineOperation({
      name: 'records.imports',
      description: 'List the latest imports that can be undone',
      input: InTable,
      output: paged(z.object({ id: z.int(), file: z.string(), by: z.string(), at: z.date(), counts: z.string() })),
      access: { role: 'owner' },
      admin: 'GET records/:bot/:collection/imports',
      run: async ({ bot, collection }) => ({
        items: await this.imports.recent(this.records.named(bot, collection)),
        next: null,
      }),
    }),
    defineOperation({
      name: 'records.undoImport',
      description: 'Undo an import, apart from the records that were changed since',
      input: InTable.extend({ id: z.coerce.number().pipe(z.int32()) }),
      output: z.object({ summary: z.string() }),
      access: { role: 'owner' },
      writes: true,
      admin: 'POST records/:bot/:collection/imports/:id/undo',
      run: async ({ bot, collection, id }, { db }) => ({
        summary: await this.imports.undo(this.records.named(bot, collection), id, db),
      }),
    }),
    defineOperation({
      name: 'records.export',
      description: 'Export a collection as CSV or JSON',
      input: InTable.extend({ format: z.enum(FORMATS).default('csv') }),
      output: z.object({ name: z.string(), text: z.string() }),
      access: { role: 'owner' },
      admin: 'GET records/:bot/:collection/export',
      run: async ({ bot, collection, format }) => ({
        name: `${bot}-${collection}.${format}`,
        text: await (await exporter())(this.records.named(bot, collection), format),
      }),
    }),
  ];
}

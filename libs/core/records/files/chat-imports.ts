import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Channels } from '#channel';
import type { Update } from '#conversations';
import { Refusal } from '#errors';
import type { Content } from '#posts';
import { type Caller, chatOf, defineOperation, type Operation, refusalFor } from '#skill';
import { nameKey } from '../names.js';
import { Records } from '../records.js';
import type { Table } from '../table.js';
import type { SheetFile } from './grid.js';
import { APPLY, doneCard, PREVIEW, previewCard, type Sent, UNDO, whichTableCard } from './import-card.js';
import { Imports } from './imports.js';
import { ImportChoices } from './report.js';

const SHEET_NAME = /\.(?:csv|tsv|xls[xm]?|ods|numbers)$/i;
const ASKS_TO_IMPORT = /^(?:please )?import\b(?: this| these)?(?: (?:in)?to| as)?(?: the\b)?/i;
const EDITING = { access: { role: 'editor' }, render: (card: Content) => card } as const;

const SentSheet = z.object({
  file: z.object({ id: z.string(), name: z.string() }),
  table: z.string().optional(),
  choices: ImportChoices,
});

/** `/import budget; Vendor = name`, as a file's caption or in reply to one. */
function parseImport(args: string, update: Update): Sent {
  const file = update.file ?? update.repliedTo?.file;
  if (!file) throw new Refusal('Send the sheet with /import as its caption, or reply to it with /import.');
  const parts = args.split(/[;\n]/).map((part) => part.trim());
  const [table, stray] = parts.filter((part) => part && !part.includes('='));
  if (stray) throw new Refusal(`Write "${stray}" as Heading = field.`);
  const columns = parts.flatMap((part) => {
    const at = part.lastIndexOf('=');
    return at < 0 ? [] : [[part.slice(0, at).trim(), part.slice(at + 1).trim()] as const];
  });
  return { file, table, choices: { columns: Object.fromEntries(columns) } };
}

/** A sheet that comes with no question is meant for import. */
function importPhrase(text: string, { file }: Update): string | undefined {
  if (!file || !SHEET_NAME.test(file.name)) return undefined;
  return !text || ASKS_TO_IMPORT.test(text) ? text.replace(ASKS_TO_IMPORT, '') : undefined;
}

/** Lets an editor send a sheet to a bot, see its preview as a card, and import it with a tap. */
@Injectable()
export class ChatImports {
  constructor(
    private readonly records: Records,
    private readonly imports: Imports,
    private readonly channels: Channels,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: PREVIEW,
      description: 'Preview and import a sheet that you send with it',
      input: SentSheet,
      ...EDITING,
      command: { name: 'import', usage: '[records]', parse: parseImport, phrase: importPhrase },
      run: async (sent, caller) => {
        const tables = this.tablesOf(caller);
        const allowed = [...tables].flatMap(([name, table]) => (whyNot(table, caller) ? [] : name));
        const names = [...tables.keys()];
        const inFileName = names.filter((name) => nameKey(sent.file.name).includes(nameKey(name)));
        const [table, rival] = sent.table ? [sent.table] : inFileName[0] ? inFileName : names;
        if (!table) throw new Refusal('I keep no records.', 'not_found');
        if (rival) return whichTableCard(sent, allowed, allowed.length < names.length);

        const into = this.tableCalled(table, caller);
        const request = { ...sent.choices, preview: true };
        const report = await this.imports.run(into, await this.download(sent, caller), request, caller.name);
        return previewCard({ ...sent, table }, report);
      },
    }),
    defineOperation({
      name: APPLY,
      description: 'Import a sheet as it was previewed',
      input: SentSheet.extend({ table: z.string(), expect: z.string() }),
      ...EDITING,
      run: async ({ table, expect, ...sent }, caller) => {
        const into = this.tableCalled(table, caller);
        const file = await this.download(sent, caller);
        return doneCard(table, await this.imports.run(into, file, { ...sent.choices, expect }, caller.name));
      },
    }),
    defineOperation({
      name: UNDO,
      description: 'Undo the import of a sheet',
      input: z.object({ table: z.string(), id: z.int() }),
      ...EDITING,
      writes: true,
      run: async ({ table, id }, caller) => ({
        text: await this.imports.undo(this.tableCalled(table, caller), id, caller.db),
      }),
    }),
  ];

  /** The bot's own tables. Through a bot that has none, the owner reaches all of them. */
  private tablesOf(caller: Caller): Map<string, Table> {
    const all = this.records.tables();
    const own = all.filter(({ bot }) => bot === chatOf(caller).bot.name);
    const isOwnersDm = caller.roles.has('owner') && chatOf(caller).chat.kind === 'dm';
    if (own.length > 0 || !isOwnersDm) return new Map(own.map((table) => [table.collection.name, table]));
    return new Map(all.map((table) => [`${table.bot}/${table.collection.name}`, table]));
  }

  private tableCalled(typed: string, caller: Caller): Table {
    const tables = this.tablesOf(caller);
    const [, table] = [...tables].find(([name]) => [typed, `${typed}s`].map(nameKey).includes(nameKey(name))) ?? [];
    if (!table)
      throw new Refusal(`There are no such records. Choose from: ${[...tables.keys()].join(', ')}.`, 'not_found');
    const refusal = whyNot(table, caller);
    if (refusal) throw new Refusal(refusal, 'forbidden');
    return table;
  }

  private async download({ file }: Sent, caller: Caller): Promise<SheetFile> {
    const { bot, chat } = chatOf(caller);
    const bytes = await this.channels.of(chat).download(bot, file.id);
    if (!bytes)
      throw new Refusal("I can't fetch that file. Send it again or, if it is large, use fleet import.", 'not_found');
    return { name: file.name, bytes };
  }
}

/** A private collection is imported where it may be read. */
function whyNot({ collection }: Table, caller: Caller): string | undefined {
  return collection.private ? refusalFor({ access: { role: 'editor', chat: 'team' } }, caller) : undefined;
}

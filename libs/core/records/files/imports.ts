import { Injectable } from '@nestjs/common';
import { Db, jsonb, type Tx } from '#db';
import { Refusal } from '#errors';
import { Clock, MINUTE_MS } from '#time';
import { type Row, withPlace } from '../collection.js';
import { Records } from '../records.js';
import type { Table } from '../table.js';
import type { SheetFile } from './grid.js';
import { hashOf, outlineOf, valuesIn } from './outline.js';
import { planImport } from './plan.js';
import { countsOf, type ImportChoices, type ImportReport, ImportStopped, type Outline, showReport } from './report.js';

export interface ImportRequest extends ImportChoices {
  /** Reports what would happen, and changes nothing. */
  preview?: boolean;
  /** A preview's digest. The import is refused if it would now do anything else. */
  expect?: string;
}

/** What an import did to one record. `left` is a hash of the values that it left there. */
interface Change {
  id: number;
  left: string;
  before?: Row;
}

/** Thrown to roll back a transaction that has done its job. */
class Rehearsed extends Error {
  constructor(readonly outline: Outline) {
    super('The preview is complete.');
  }
}

/** The largest import takes seconds, but a busy machine must not make it fail. */
const LONGEST_MS = 5 * MINUTE_MS;

const nameOf = ({ bot, collection }: Table) => `${bot}/${collection.name}`;
const keyOf = ({ bot, collection }: Table) => ({ bot, collection: collection.name });

/** Previews, makes and undoes imports, for the portal, the CLI and the chat. */
@Injectable()
export class Imports {
  constructor(
    private readonly db: Db,
    private readonly records: Records,
    private readonly clock: Clock,
  ) {}

  /** Imports every row or none. Importing a file twice adds nothing. */
  async run(table: Table, file: SheetFile, request: ImportRequest, by: string): Promise<ImportReport> {
    const outline = await withPlace(`Nothing was imported from ${file.name}`, () =>
      this.write(table, file, request, by).catch((error: unknown) => {
        if (error instanceof Rehearsed) return error.outline;
        throw error;
      }),
    );
    if (!outline.ready && !request.preview) throw new ImportStopped(file.name, outline);
    return { ...outline, summary: showReport(nameOf(table), outline, { preview: request.preview }) };
  }

  private async write(into: Table, file: SheetFile, request: ImportRequest, by: string): Promise<Outline> {
    const { readSheet } = await import('./read-sheet.js');
    const sheet = await readSheet(into, file, request, this.clock.date());
    return this.locked(into, this.db, async (table, lastId, tx) => {
      const plan = await planImport(table, lastId, sheet, request);
      const outline = outlineOf(table, sheet, plan, request);
      if (request.preview) {
        // A skill may refuse records as they are stored, so a preview stores them too, and then rolls back.
        if (outline.ready) await sheet.findings.attempt(0, () => table.store(plan.writes));
        throw new Rehearsed(outlineOf(table, sheet, plan, request));
      }
      if (request.expect && request.expect !== outline.digest) {
        const isDone = outline.ready && plan.writes.length === 0;
        const reason = isDone
          ? 'It is already imported.'
          : 'The records have changed since the preview. Preview it again.';
        throw new Refusal(reason, 'conflict');
      }
      if (!outline.ready || plan.writes.length === 0) return outline;

      await table.store(plan.writes);
      const changes = plan.writes.map(({ before, after }): Change => {
        return { id: after.id, left: hashOf(valuesIn(table, after)), before };
      });
      const entry = { file: file.name, by, at: this.clock.date(), counts: countsOf(outline) };
      const data = { ...keyOf(table), ...entry, changes: [] };
      const { id } = await tx.recordImport.create({ data, select: { id: true } });
      // In SQL, because Prisma copies and checks every value of a large argument.
      await tx.$executeRaw`UPDATE "RecordImport" SET changes = ${jsonb(changes)} WHERE id = ${id}`;
      return { ...outline, id };
    });
  }

  /** The latest imports that can still be undone, newest first. */
  recent(table: Table) {
    const select = { id: true, file: true, by: true, at: true, counts: true };
    const where = { ...keyOf(table), undone: false };
    return this.db.recordImport.findMany({ where, select, orderBy: { id: 'desc' }, take: 5 });
  }

  /** Undoes an import, by default the latest. A record that somebody has changed since is left as it is, and named. */
  undo(of: Table, id?: number, within: Tx = this.db): Promise<string> {
    return this.locked(of, within, async (table, _, tx) => {
      const where = { ...keyOf(table), id, undone: false };
      const found = await tx.recordImport.findFirst({ where, orderBy: { id: 'desc' } });
      if (!found) throw new Refusal('There is no such import to undo. It may be undone already.', 'not_found');

      const records = new Map((await table.all()).map((record) => [record.id, record]));
      const [added, kept]: [Row[], string[]] = [[], []];
      const restored: { before: Row; after: Row }[] = [];
      for (const change of found.changes as unknown as Change[]) {
        const record = records.get(change.id);
        if (!record) continue;
        if (hashOf(valuesIn(table, record)) !== change.left) kept.push(`#${record.id}`);
        else if (change.before)
          restored.push({ before: record, after: { ...change.before, version: record.version + 1 } });
        else added.push(record);
      }
      await table.discard(added);
      await table.store(restored);
      await tx.recordImport.update({ where: { id: found.id }, data: { undone: true, changes: [] } });

      const done = `Undid the import of ${found.file}: ${added.length} removed, ${restored.length} changed back.`;
      const more = kept.length > 20 ? ` and ${kept.length - 20} more` : '';
      return kept[0] ? `${done} Kept, because they were changed since: ${kept.slice(0, 20).join(', ')}${more}.` : done;
    });
  }

  private locked<Result>(
    of: Table,
    within: Tx,
    work: (table: Table, lastId: number, tx: Tx) => Promise<Result>,
  ): Promise<Result> {
    return this.db.transact(
      (tx) => this.records.table(of.collection, of.bot, tx).locked((table, lastId) => work(table, lastId, tx)),
      within,
      LONGEST_MS,
    );
  }
}

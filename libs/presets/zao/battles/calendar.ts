import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  fieldsInput,
  parseId,
  parseOnlyId,
  RecordId,
  Records,
  showChange,
  shown,
  type RecordsReply,
  type Table,
} from '#records';
import { type Caller, defineOperation, type Operation } from '#skill';
import { Clock, HOUR_MS } from '#time';
import { type Battle, BATTLES, STAGE } from './collections.js';
import { parseBattle, withStart } from './typed-battles.js';

/** A battle that began this recently is still the one that people are asking about. */
const RUNNING_MS = 3 * HOUR_MS;

const EDITING = {
  access: { role: 'editor' },
  writes: true,
  source: 'trusted',
  render: (result: RecordsReply) => result,
} as const;

type Battles = Table<Omit<Battle, 'id' | 'version'>>;

function showDated(table: Battles, verb: string, battle: Battle, now: number) {
  const change = showChange(table, verb, battle);
  return Date.parse(battle.starts) > now ? change : { ...change, text: `${change.text}\nThat is in the past.` };
}

/** The commands that read and change the battle calendar. */
@Injectable()
export class BattleCalendar {
  constructor(
    private readonly records: Records,
    private readonly clock: Clock,
  ) {}

  readonly operations: Operation[] = [
    defineOperation({
      name: 'battles.next',
      description: 'Show the next battle',
      input: z.object({}),
      access: {},
      source: 'trusted',
      command: { name: 'battle next', aliases: ['battles next'] },
      run: async (_, caller) => {
        const table = this.table(caller);
        const from = this.clock.ago(RUNNING_MS).toISOString();
        const { rows } = await table.list({ open: true, from });
        const upcoming = rows.findIndex(({ starts }) => Date.parse(starts) > this.clock.now());
        const wanted = upcoming < 0 ? rows : rows.slice(0, upcoming + 1);
        const lines = wanted.map((row, index) => `${index === upcoming ? 'Next' : 'Under way'}: ${table.line(row)}`);
        return shown(table, wanted, lines.join('\n') || 'No battle is on the calendar.');
      },
      render: (result) => result,
    }),
    defineOperation({
      name: 'battles.book',
      description: 'Add a battle',
      input: fieldsInput(BATTLES),
      ...EDITING,
      command: {
        name: 'battle add',
        aliases: ['battle new', 'battles add'],
        usage: '<artist> vs <artist> <date and time>[; link: …]',
        parse: parseBattle,
      },
      run: async (fields, caller) => {
        const table = this.table(caller);
        return showDated(table, 'Added', await table.add(await withStart(fields)), this.clock.now());
      },
    }),
    defineOperation({
      name: 'battles.move',
      description: 'Move a battle to another time or stage; its posts follow',
      input: z.object({ id: RecordId, to: z.string().trim().min(1, 'say where to move it') }),
      ...EDITING,
      command: {
        name: 'battle move',
        aliases: ['battle stage'],
        usage: `<id> <date, time or ${STAGE.choices?.join('|')}>`,
        parse: (args) => {
          const { id, rest } = parseId(args);
          return { id, to: rest.replace(/^to\s+/i, '') };
        },
      },
      run: async ({ id, to }, caller) => {
        const table = this.table(caller);
        if (STAGE.recognises?.(to)) return showChange(table, 'Changed', await table.change(id, { stage: to }));
        return showDated(table, 'Moved', await table.change(id, { starts: to }), this.clock.now());
      },
    }),
    defineOperation({
      name: 'battles.cancel',
      description: 'Cancel a battle and its posts',
      input: z.object({ id: RecordId }),
      ...EDITING,
      command: { name: 'battle cancel', usage: '<id>', parse: parseOnlyId },
      run: async ({ id }, caller) => {
        const table = this.table(caller);
        return showChange(table, 'Cancelled', await table.change(id, { stage: 'cancelled' }));
      },
    }),
  ];

  private table(caller: Caller): Battles {
    return this.records.in(caller, BATTLES);
  }
}

import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Tx } from '#db';
import { Refusal } from '#errors';
import {
  idIn,
  joinParts,
  lookUp,
  matching,
  nearest,
  type RecordChange,
  Records,
  showDayOrTime,
  showList,
  shown,
} from '#records';
import { type Caller, defineOperation, type Operation } from '#skill';
import { clip } from '#text';
import { Clock } from '#time';
import { ActivationPosts } from './activation-posts.js';
import { type Activation, ACTIVATIONS, isRunning, type Magnet, MAGNETS, UNDATED } from './collections.js';
import { qrPost } from './qr.js';

const SHOWN = 10;
/** Running activations are looked for among this many, in the order of their end dates. */
const HORIZON = 200;

const Name = z.object({ name: z.string().max(200).default('') });
const byName = (name: string) => ({ name });
const listed = (rows: { name: string }[]) =>
  rows
    .slice(0, SHOWN)
    .map(({ name }) => name)
    .join(', ');

/** The Magnets and their activations, as the fleet's own copy of what the owner made on Magnetiq. */
@Injectable()
export class MagnetRecords {
  readonly operations: Operation[];

  constructor(
    private readonly records: Records,
    private readonly clock: Clock,
    posts: ActivationPosts,
  ) {
    const magnets = records.declare(MAGNETS, { onChange: (tx, changes) => this.keepNames(tx, changes) });
    const activations = records.declare(ACTIVATIONS, {
      // In a chat, the Magnet may be misspelled. The answer shows which one was understood.
      interpret: async ({ magnet, ...rest }, caller) => ({
        ...rest,
        magnet: magnet && (await this.find(caller, String(magnet))).name,
      }),
      onChange: async (tx, changes) => {
        await this.checkMagnets(tx, changes);
        await posts.follow(tx, changes);
      },
    });
    this.operations = [...this.lookUps, ...magnets, ...activations];
  }

  /** Finds a Magnet by its number or its name, which may be misspelled. */
  async find(caller: Caller, typed: string): Promise<Magnet> {
    const table = this.records.in(caller, MAGNETS);
    const id = idIn(typed);
    if (id) return table.get(id);
    const all = await table.all();
    const found = nearest(typed, all);
    if (found.length > 1) throw new Refusal(`Which one do you mean: ${listed(found)}?`, 'conflict');
    if (!found[0]) throw new Refusal(`I know no Magnet by that name. There are: ${listed(all)}.`, 'not_found');
    return found[0];
  }

  /** A Magnet with those of its activations that have not ended. */
  async describe(bot: string, magnet: Magnet) {
    const table = this.records.table(ACTIVATIONS, bot);
    const query = { where: { magnet: magnet.name }, open: true, from: this.clock.today(table.zone), limit: SHOWN };
    const about = [`${magnet.name}${magnet.retired ? ' (retired)' : ''}`, magnet.description];
    const heading = [...about, magnet.saps && `SAPS: ${magnet.saps}`, magnet.link].filter(Boolean).join('\n');
    const list = showList(table, await table.list(query), {
      heading: `${heading}\n`,
      empty: 'No activation is planned.',
    });
    const { records } = shown(this.records.table(MAGNETS, bot), [magnet], '');
    return { text: list.text, records: [...records, ...list.records] };
  }

  private readonly lookUps: Operation[] = [
    defineOperation({
      name: 'magnets.show',
      description: 'Show a Magnet with its current activations',
      input: Name,
      access: {},
      source: 'trusted',
      tool: true,
      command: { name: 'magnet', aliases: ['magnets', 'magnet list'], usage: '[name]', parse: byName },
      run: async ({ name }, caller) => {
        const table = this.records.in(caller, MAGNETS);
        return name ? this.describe(table.bot, await this.find(caller, name)) : lookUp(table);
      },
      render: (result) => result,
    }),
    defineOperation({
      name: 'activations.links',
      description: 'Share the claim links of the activations that are running',
      input: Name,
      access: {},
      source: 'trusted',
      command: { name: 'drops', aliases: ['magnet claim'], usage: '[words]', parse: byName },
      run: async ({ name }, caller) => {
        const table = this.records.in(caller, ACTIVATIONS);
        const today = this.clock.today(table.zone);
        const { rows } = await table.list({ search: name, open: true, from: today, before: UNDATED, limit: HORIZON });
        const running = rows.filter((row) => row.link && isRunning(row, this.clock.date(), table.zone)).slice(0, SHOWN);
        const lines = running.map(
          (row) =>
            `${joinParts(row.name, row.magnet, row.ends && `until ${showDayOrTime(row.ends, table.zone)}`)}\n${row.link}`,
        );
        return shown(table, running, lines.join('\n\n') || 'No activation with a claim link is running.');
      },
      render: (result) => result,
    }),
    defineOperation({
      name: 'activations.qr',
      description: "Post an activation's QR code now",
      input: z.object({ name: z.string().min(1, 'say which activation').max(200) }),
      access: { role: 'editor' },
      command: { name: 'qr', usage: '<activation>', parse: byName },
      run: async ({ name }, caller) => {
        const table = this.records.in(caller, ACTIVATIONS);
        const { rows, total } = await matching(table, { search: name, open: true, limit: SHOWN });
        const [activation] = rows;
        if (!activation || activation.cancelled) throw new Refusal('No activation matches that.', 'not_found');
        if (total > 1) throw new Refusal(showList(table, { rows, total }, { heading: 'Which one?', empty: '' }).text);
        if (!activation.link)
          throw new Refusal(`It has no link yet. Add one with /activation set ${activation.id} link: …`, 'conflict');
        return qrPost({ ...activation, link: activation.link });
      },
      render: (result) => result,
    }),
  ];

  private async checkMagnets(tx: Tx, changes: RecordChange<Omit<Activation, 'id' | 'version'>>[]): Promise<void> {
    const assigned = changes.flatMap(({ before, after }) => (after && after.magnet !== before?.magnet ? [after] : []));
    if (!changes[0] || assigned.length === 0) return;
    const magnets = await this.records.table(MAGNETS, changes[0].bot, tx).all();
    const known = new Set(magnets.map(({ name }) => name));
    const stray = assigned.find(({ magnet }) => !known.has(magnet));
    if (!stray) return;
    const [meant] = nearest(stray.magnet, magnets);
    const advice = meant ? `Write it as "${meant.name}".` : 'Add the Magnet first.';
    throw new Refusal(`${clip(stray.name, 60)}: there is no Magnet called "${clip(stray.magnet, 60)}". ${advice}`);
  }

  /**
   * Activations refer to their Magnet by name. So names must be unique, a rename is copied to the activations, and a
   * Magnet that has activations cannot be removed.
   */
  private async keepNames(tx: Tx, changes: RecordChange<Omit<Magnet, 'id' | 'version'>>[]): Promise<void> {
    const renamed = changes.filter(({ before, after }) => before?.name !== after?.name);
    const bot = renamed[0]?.bot;
    if (!bot) return;
    const seen = new Set<string>();
    for (const { name } of await this.records.table(MAGNETS, bot, tx).all()) {
      if (seen.has(name.toLowerCase())) throw new Refusal(`There is a Magnet called "${name}" already.`, 'conflict');
      seen.add(name.toLowerCase());
    }
    await this.records.table(ACTIVATIONS, bot, tx).locked(async (activations) => {
      const writes = [];
      for (const { before, after } of renamed) {
        if (!before) continue;
        const { rows } = await activations.list({ where: { magnet: before.name }, limit: 1_000_000 });
        if (!after && rows.length > 0)
          throw new Refusal(
            `${before.name} still has activations. Remove them first, or set retired: yes.`,
            'conflict',
          );
        if (after)
          writes.push(
            ...rows.map((row) => ({ before: row, after: { ...row, magnet: after.name, version: row.version + 1 } })),
          );
      }
      await activations.store(writes);
    });
  }
}

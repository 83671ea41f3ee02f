import { Refusal } from '#errors';
import { column, defineCollection, type RowOf, showTime, type Table } from '#records';

export const SPRINTS = defineCollection({
  name: 'sprints',
  noun: 'sprint',
  about: 'the current sprint',
  skill: 'sprints',
  fields: { name: column.text(), starts: column.time(), ends: column.time() },
  line: ({ name, starts, ends }, zone) => `${name} · ${showTime(starts, zone)} to ${showTime(ends, zone)}`,
  rank: ({ ends }) => ends,
  since: () => new Date().toISOString(),
  check: ({ starts, ends }) => {
    if (ends < starts) throw new Refusal('A sprint cannot end before it starts.');
  },
});

export type Sprint = RowOf<typeof SPRINTS>;

export async function currentSprint(sprints: Table<Omit<Sprint, 'id' | 'version'>>): Promise<Sprint | undefined> {
  const now = new Date().toISOString();
  const { rows } = await sprints.list({ open: true, from: now });
  return rows.find(({ starts, ends }) => starts <= now && now < ends);
}

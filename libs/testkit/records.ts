import type { TestFleet } from './fleet.js';

/** One table, such as `zao-stock/budget`, through the admin API. */
export function recordsOf(fleet: TestFleet, name: string) {
  const [bot, collection] = name.split('/');
  const path = `/api/records/${name}`;
  return {
    path,
    clear: () => fleet.db.recordRow.deleteMany({ where: { bot, collection } }),
    /** Answers with the import's report, or with its error. */
    async upload(content: string | Buffer, request: object = {}): Promise<unknown> {
      const base64 = Buffer.from(content).toString('base64');
      return (await fleet.api.post(`${path}/import`).send({ name: 'sheet.csv', base64, ...request })).body;
    },
    async rows(): Promise<unknown> {
      const response = await fleet.api.get(`${path}/export`).query({ format: 'json' });
      return JSON.parse((response.body as { text: string }).text);
    },
  };
}

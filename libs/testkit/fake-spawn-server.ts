import { z } from 'zod';
import { type Exchange, FakeServer } from './fake-server.js';

const Spawn = z.object({
  doc: z.string().regex(/^(?!.*\.\.)[a-z0-9][\w/.-]*\.md$/i),
  title: z.string().transform((title) => title.replace(/[^ -~]/g, '').slice(0, 120)),
  intent: z.enum(['review', 'expand', 'update', 'custom']),
  extra: z.string().transform((extra) => extra.slice(0, 600)),
});

/** `/api/spawn-agent`. It keeps each task as the real server would pass it on, with the branch that it would ask for. */
export class FakeSpawnServer extends FakeServer {
  readonly tasks: (z.infer<typeof Spawn> & { branch: string })[] = [];

  protected handle({ request, url, body, json }: Exchange): void {
    if (request.method !== 'POST' || url.pathname !== '/api/spawn-agent') return json(404, { error: 'not found' });
    const task = Spawn.safeParse(JSON.parse(body.toString())).data;
    if (!task) return json(400, { error: 'invalid request' });
    const slug = task.doc
      .replace(/[^a-z0-9]/gi, '-')
      .slice(0, 40)
      .toLowerCase();
    this.tasks.push({ ...task, branch: `ws/act-${slug}-0104-0930` });
    json(202, { accepted: true, sessionId: null, note: 'still starting' });
  }
}

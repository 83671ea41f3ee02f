import { z } from 'zod';
import { type Exchange, FakeServer } from './fake-server.js';

const Spawn = z.object({
  doc: z.string().regex(/^(?!.*\.\.)[a-z0-9][\w/.-]*\.md$/i),
  title: z.string().transform((title) => title.replace(/[^ -~]/g, '').slice(0, 120)),
  intent: z.enum(['review', 'expand', 'update', 'custom']),
  extra: z.string().transform((extra) => extra.slice(0, 600)),
});

type Task = z.infer<typeof Spawn> & { branch: string };
type Failure = { status: number; error: string };
/** Does the task. A failure replaces the usual 202. */
type Work = (task: Task) => Failure | Promise<void> | void;

/** `/api/spawn-agent`. It keeps each task as the real server would pass it on, with the branch that it would ask for. */
export class FakeSpawnServer extends FakeServer {
  readonly tasks: Task[] = [];
  private readonly work: Work[] = [];

  onNext(work: Work): void {
    this.work.push(work);
  }

  protected async handle({ request, url, body, json }: Exchange): Promise<void> {
    if (request.method !== 'POST' || url.pathname !== '/api/spawn-agent') return json(404, { error: 'not found' });
    const task = Spawn.safeParse(JSON.parse(body.toString())).data;
    if (!task) return json(400, { error: 'invalid request' });
    const slug = task.doc
      .replace(/[^a-z0-9]/gi, '-')
      .slice(0, 40)
      .toLowerCase();
    const taken = { ...task, branch: `ws/act-${slug}-0104-0930` };
    this.tasks.push(taken);
    const failure = await this.work.shift()?.(taken);
    if (failure) return json(failure.status, { error: failure.error });
    json(202, { accepted: true, sessionId: null, note: 'still starting' });
  }
}

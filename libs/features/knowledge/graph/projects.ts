import { z } from 'zod';
import { Refusal } from '#errors';
import { defineOperation } from '#skill';
import { citationOf, EntryView, PROMOTED, viewOf, WITH_AUTHOR } from '../entry.js';
import { projectKeyOf } from '../intake/contribution.js';

const HISTORY_SHOWN = 100;

const Project = z.object({
  name: z.string(),
  status: z.string().nullable(),
  description: z.string().nullable(),
  url: z.string().nullable(),
  author: EntryView.shape.author,
  /** Newest first. */
  history: z.array(EntryView),
});

/** A project's record is read from its entries, so a retraction leaves nothing behind. */
export const getProject = defineOperation({
  name: 'knowledge.get_project',
  description: "Show a project's status, description and history",
  input: z.object({ name: z.string().trim().min(1, 'name the project').max(120) }),
  output: Project,
  access: { personal: true },
  source: 'trusted',
  command: { name: 'bonfire project', usage: '<name>', parse: (name) => ({ name }) },
  mcp: true,
  admin: 'GET projects/:name',
  public: 'GET projects/:name',
  run: async ({ name }, { db }): Promise<z.infer<typeof Project>> => {
    const entries = await db.entry.findMany({
      where: { projectKey: projectKeyOf(name), status: { in: PROMOTED } },
      orderBy: [{ promotedAt: 'asc' }, { id: 'asc' }],
      include: WITH_AUTHOR,
    });
    const views = entries.map((entry) => viewOf({ ...entry, hasOldStatus: false }));
    const [first] = views;
    if (!first) throw new Refusal('No project of that name is known.', 'not_found');
    const history = views.toSorted((a, b) => b.submittedAt.getTime() - a.submittedAt.getTime() || b.id - a.id);
    const latest = (field: 'projectStatus' | 'body' | 'url') => history.find((entry) => entry[field])?.[field] ?? null;
    return {
      name: first.title ?? name,
      status: latest('projectStatus'),
      description: latest('body'),
      url: latest('url'),
      author: first.author,
      history: history.slice(0, HISTORY_SHOWN),
    };
  },
  render: ({ name, status, description, url, history }) => {
    const sources = history.filter((entry) => entry.status === 'canonical').map(citationOf);
    const link = url && !description?.includes(url) && url;
    return [name, status && `Status: ${status}`, description, link, `From ${sources.join('; ')}`]
      .filter(Boolean)
      .join('\n');
  },
});
